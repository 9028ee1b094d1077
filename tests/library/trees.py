"""Small trees for tests, in sentences that are fiction."""

import re

from hypothesis import strategies as st

from sayso.document import ROOTS, Document, Kind, Node
from sayso.strengths import Strength


def tree(text, *edges, id="d1"):
    """Each edge is "child parent strength". A node's id is its word; capitals make a conceiver."""
    nodes = []
    for edge in edges:
        word, parent, strength = edge.split()
        found = re.search(rf"\b{word.replace('_', ' ')}\b", text)
        kind = Kind.CONCEIVER if word[0].isupper() else Kind.EVENT
        nodes.append(Node(word, kind, *found.span(), parent, Strength(strength)))
    sentences = [
        [
            (line.start() + t.start(), line.start() + t.end())
            for t in re.finditer(r"\w+|\S", line[0])
        ]
        for line in re.finditer(r".+", text)
    ]
    return Document(id, text, nodes, sentences)


def story(id="d1"):
    return tree(
        "🌊 The dam reportedly leaked.\n\n“Ames wants to resign,” Nora Bell said.",
        "leaked unspecified prt",
        "Ames Nora_Bell pos",
        "wants Ames pos",
        "resign wants neut",
        "Nora_Bell author pos",
        "said author pos",
        id=id,
    )


def shape(document):
    """The tree, whatever its nodes are called."""
    spans = {node.id: node.span for node in document.nodes}
    return {(n.span, n.kind, spans.get(n.parent, n.parent), n.strength) for n in document.nodes}


AWKWARD = [
    "it's",
    "a|||b",
    "|",
    "\\n",
    "(",
    ")",
    ":modal",
    "#",
    "é",
    "💧",
    "AUTHOR",
    "s0",
    '"',
    "_",
]


@st.composite
def documents(draw):
    """Any graph with one parent a node, cycles included, over awkward words and spacing."""
    words = st.sampled_from([*AWKWARD, "said", "knew", "wants", "Bell"])
    text, sentences = draw(st.sampled_from(["", " "])), []
    for sentence in draw(st.lists(st.lists(words, min_size=1, max_size=5), min_size=1, max_size=4)):
        sentences.append([])
        for word in sentence:
            sentences[-1].append((len(text), len(text) + len(word)))
            text += word + draw(st.sampled_from([" ", "", "\n\n", "\r\n", "\u2028"]))
    tokens = [token for sentence in sentences for token in sentence]
    spans = draw(st.lists(st.sampled_from(tokens), unique=True, max_size=8))
    ids = [f"s{number}" for number in range(len(spans))]
    parents, kinds, strengths = map(st.sampled_from, ([*ROOTS, *ids], Kind, Strength))
    nodes = [
        Node(id, draw(kinds), *span, draw(parents), draw(strengths))
        for id, span in zip(ids, spans, strict=True)
    ]
    return Document(draw(st.sampled_from(["d1", "../up", "a b'c", ".é:#"])), text, nodes, sentences)
