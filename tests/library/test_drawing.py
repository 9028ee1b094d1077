import itertools
from xml.etree import ElementTree

from hypothesis import given, settings

from sayso.document import Document, Kind, Node
from sayso.drawing import LOOKS, draw
from sayso.strengths import Strength
from tests.library.trees import documents


def boxes(svg):
    groups = ElementTree.fromstring(svg).findall(".//*[@data-node]")
    sides = "x", "y", "width", "height"
    return [(g.get("data-node"), *(float(g.find("{*}rect").get(s)) for s in sides)) for g in groups]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(documents())
def test_every_node_is_drawn_once_and_clear_of_the_others_even_on_a_cycle(document):
    svg = draw(document, width=200)
    drawn, picture = boxes(svg), ElementTree.fromstring(svg)
    assert sorted(box[0] for box in drawn) == sorted(node.id for node in document.nodes)
    for _, x, y, width, height in drawn:
        assert x + width <= int(picture.get("width")) and y + height <= int(picture.get("height"))
    for (_, x, y, width, height), (_, x2, y2, *_) in itertools.combinations(drawn, 2):
        assert x + width <= x2 or y + height <= y2


def test_users_text_stays_text_and_nothing_needs_a_style_or_a_script():
    text, name = "<script>\x07</script>", '" style="x'
    document = Document(name, text, [Node(name, Kind.EVENT, 0, len(text), "author", Strength.NEG)])
    elements = list(ElementTree.fromstring(document._repr_svg_()).iter())
    assert {e.tag.split("}")[1] for e in elements} == {"svg", "rect", "text", "path", "g", "title"}
    assert not any("style" in element.attrib for element in elements)
    assert "<script> </script>" in [element.text for element in elements]


def test_strengths_differ_by_mark_as_well_as_colour():
    assert len({LOOKS[s].mark for s in Strength}) == len({LOOKS[s].fill for s in Strength}) == 6
