"""From scores to a well-formed tree. Parents are numbered: the roots, then the mentions."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator

from parser.mentions import Mention
from sayso.assembly import best_tree
from sayso.document import ROOTS, Kind

FIRST = len(ROOTS)
"""The number of the first mention."""
LIKELY = 0.5

Support = dict[int, dict[int, float]]
"""Child -> {parent: log probability}."""


def select(mentions: list[Mention]) -> list[int]:
    """The numbers of the mentions that may be nodes, with no two overlapping.

    A doubtful conceiver passes: it stays only if some child prefers it to every other parent.
    """
    chosen, taken = [], set[int]()
    for number, mention in sorted(enumerate(mentions, FIRST), key=lambda item: -item[1].chance):
        words = range(mention.first, mention.last + 1)
        if (mention.kind == Kind.CONCEIVER or mention.chance >= LIKELY) and taken.isdisjoint(words):
            chosen.append(number)
            taken.update(words)
    return sorted(chosen)


def decode(support: Support, conceivers: set[int], keep_all: bool) -> dict[int, int]:
    """The best tree. A childless conceiver is dropped, or with `keep_all` given a child."""
    allowed = {
        child: {
            parent: score
            for parent, score in scores.items()
            if parent < FIRST
            or (parent in support and (child not in conceivers or parent in conceivers))
        }
        for child, scores in support.items()
    }
    tree = best_tree(allowed)
    if keep_all:
        _Adoption(tree, allowed, conceivers).run()
    else:
        _drop_childless(tree, conceivers)
    return tree


def _drop_childless(tree: dict[int, int], conceivers: set[int]) -> None:
    children = Counter(tree.values())
    childless = [node for node in conceivers if not children[node]]
    while childless:
        parent = tree.pop(childless.pop())
        children[parent] -= 1
        if parent in conceivers and not children[parent]:
            childless.append(parent)


class _Adoption:
    """Gives each childless conceiver the child that costs least to move."""

    def __init__(self, tree: dict[int, int], support: Support, conceivers: set[int]) -> None:
        self.tree, self.support, self.conceivers = tree, support, conceivers
        self.children = Counter(tree.values())
        self.events = sorted(set(tree) - conceivers)
        self.suitors: dict[int, list[int]] = {node: [] for node in conceivers}
        for child, scores in support.items():
            for parent in conceivers.intersection(scores):
                self.suitors[parent].append(child)

    def run(self) -> None:
        childless = sorted(node for node in self.conceivers if not self.children[node])
        while childless and self.events:
            conceiver = childless.pop()
            former = self.tree[conceiver]
            if not self._adopt(conceiver):
                self._step_in(conceiver)
            if former in self.conceivers and not self.children[former]:
                childless.append(former)

    def _adopt(self, conceiver: int) -> bool:
        above = set(self._ancestors(conceiver))
        costs = {
            child: self.support[child].get(parent, 0) - self.support[child][conceiver]
            for child in self.suitors[conceiver]
            if (parent := self.tree[child]) not in self.conceivers or self.children[parent] > 1
            if child not in above and (self.children[child] or child not in self.conceivers)
        }
        if costs:
            self._move(min(costs, key=costs.__getitem__), conceiver)
        return bool(costs)

    def _step_in(self, conceiver: int) -> None:
        """No child can be spared, so the conceiver goes between a near event and its source."""
        event = self.events[min(bisect(self.events, conceiver), len(self.events) - 1)]
        while self.tree[event] >= FIRST and self.tree[event] not in self.conceivers:
            event = self.tree[event]
        self._move(conceiver, self.tree[event])
        self._move(event, conceiver)

    def _move(self, child: int, parent: int) -> None:
        self.children[self.tree[child]] -= 1
        self.children[parent] += 1
        self.tree[child] = parent

    def _ancestors(self, node: int) -> Iterator[int]:
        while (node := self.tree[node]) >= FIRST:
            yield node
