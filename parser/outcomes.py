"""Predicted nodes set beside the gold nodes that mark the same words."""

from collections.abc import Iterable, Iterator

from sayso.document import Document, Kind, Node, Span
from sayso.trees import by_id

Outcomes = dict[str, list[tuple[float, bool]]]
"""For each kind of confidence, what the parser said and whether it was right."""


def parents(document: Document) -> dict[str, str | Span]:
    """Each node's parent, named so that it means the same in any tree of the text."""
    nodes = by_id(document)
    return {n.id: nodes[n.parent].span if n.parent in nodes else n.parent for n in document.nodes}


def matched(gold: Document, predicted: Document) -> Iterator[tuple[Node, Node | None]]:
    truth = {(node.kind, node.span): node for node in gold.nodes}
    return ((node, truth.get((node.kind, node.span))) for node in predicted.nodes)


def outcomes(gold: Iterable[Document], predicted: Iterable[Document]) -> Outcomes:
    """A parent or strength is judged only where the node itself is right."""
    found: Outcomes = {name: [] for name in (*Kind, "parent", "strength")}
    for truth, guess in zip(gold, predicted, strict=True):
        true_parents, guessed_parents = parents(truth), parents(guess)
        for node, twin in matched(truth, guess):
            confidence = node.extra["confidence"]
            found[node.kind].append((confidence["node"], twin is not None))
            if twin:
                is_right = guessed_parents[node.id] == true_parents[twin.id]
                found["parent"].append((confidence["parent"], is_right))
                found["strength"].append((confidence["strength"], node.strength == twin.strength))
    return found
