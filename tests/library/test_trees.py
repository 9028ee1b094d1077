import pytest

from sayso.document import Document, Kind, Node
from sayso.errors import InputError
from sayso.strengths import Strength
from sayso.trees import by_id, problems, source_chain, source_chains
from tests.library.trees import story, tree


def test_a_chain_passes_over_modal_predicates_and_ends_in_a_root():
    chains = source_chains(story())
    assert chains["resign"] == ["Ames", "Nora_Bell", "author"]
    assert chains["leaked"] == ["unspecified"]


def test_each_fault_of_a_tree_is_named():
    assert problems(story()) == []
    document = tree("Ames Bell Cho left", "Ames Bell pos", "Bell Ames pos", "left Bell pos")
    document.nodes += tree(document.text, "Cho left pos").nodes
    assert problems(document) == [
        "cycle: Ames -> Bell -> Ames",
        "conceiver 'Cho' has no child",
        "conceiver 'Cho' has an event as its parent",
    ]
    assert source_chain(document.nodes[2], by_id(document)) == ["Bell", "Ames"]


def test_chains_are_refused_for_a_tree_past_the_depth_limit():
    parents = ["author", *map(str, range(5000))]
    nodes = [Node(str(n), Kind.CONCEIVER, 0, 1, p, Strength.POS) for n, p in enumerate(parents)]
    with pytest.raises(InputError, match="more than 50 deep"):
        source_chains(Document("d", "x", nodes))
