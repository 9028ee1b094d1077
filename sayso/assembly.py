"""The best-supported tree: Chu-Liu-Edmonds in Tarjan's form, in O(E log² E) with no recursion."""

import heapq
import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TypeVar

K = TypeVar("K", bound=Hashable)

Edge = tuple[float, int, int]
"""Cost, parent and child. Roots have negative numbers, so a root wins a tie."""


@dataclass(slots=True)
class _Incoming:
    """The edges into a group of nodes. Each one's cost is its stored cost plus `shift`."""

    heap: list[Edge]
    shift: float = 0.0

    def merged(self, other: "_Incoming") -> "_Incoming":
        small, large = sorted((self, other), key=lambda edges: len(edges.heap))
        for cost, parent, child in small.heap:
            heapq.heappush(large.heap, (cost + small.shift - large.shift, parent, child))
        small.heap.clear()
        return large


def best_tree(support: Mapping[K, Mapping[K, float]]) -> dict[K, K]:
    """Give each child one parent, with no cycle and the highest total score.

    `support` is child -> {parent: score}. A parent that is not itself a key is a root. A score of
    minus infinity forbids the edge. Raises ValueError if some child can reach no root.
    """
    # Numbering by repr settles ties the same way whatever order the mappings have.
    nodes = sorted(support, key=repr)
    offered = {parent for scores in support.values() for parent in scores}
    roots = sorted((parent for parent in offered if parent not in support), key=repr)
    number = {key: index for index, key in enumerate([*roots, *nodes], -len(roots))}
    names = [*nodes, *roots]
    incoming = [_incoming(child, support[child], number) for child in nodes]
    parents = _expand(*_contract(incoming, nodes))
    return {child: names[parents[number[child]]] for child in support}


def _incoming(child: K, scores: Mapping[K, float], number: Mapping[K, int]) -> _Incoming:
    if not all(score < math.inf for score in scores.values()):
        raise ValueError(f"a score of {child!r} is NaN or infinite")
    index = number[child]
    heap = [(-float(s), number[parent], index) for parent, s in scores.items() if s > -math.inf]
    heapq.heapify(heap)
    return _Incoming(heap)


def _contract(incoming: list[_Incoming], nodes: list[K]) -> tuple[dict[int, Edge], dict[int, int]]:
    """Follow cheapest edges up to a root, merging every cycle on the way into a new group."""
    chosen: dict[int, Edge] = {}
    merged_into: dict[int, int] = {}
    shortcut: dict[int, int] = {}
    rooted: set[int] = set()
    for start in range(len(nodes)):
        path: list[int] = []
        group = _outermost(start, shortcut)
        while group >= 0 and group not in rooted:
            if group in chosen:
                cycle = [path.pop()]
                while cycle[-1] != group:
                    cycle.append(path.pop())
                group, edges = len(incoming), _Incoming([])
                for member in cycle:
                    merged_into[member] = shortcut[member] = group
                    edges = edges.merged(incoming[member])
                incoming.append(edges)
            edges = incoming[group]
            while edges.heap and _outermost(edges.heap[0][1], shortcut) == group:
                heapq.heappop(edges.heap)
            if not edges.heap:
                raise ValueError(f"no root can be reached from {nodes[start]!r} or a node above it")
            chosen[group] = cost, parent, _ = heapq.heappop(edges.heap)
            edges.shift = -cost
            path.append(group)
            group = _outermost(parent, shortcut)
        rooted.update(path)
    return chosen, merged_into


def _outermost(group: int, shortcut: dict[int, int]) -> int:
    while group in shortcut:
        above = shortcut[group]
        shortcut[group] = shortcut.get(above, above)
        group = shortcut[group]
    return group


def _expand(chosen: dict[int, Edge], merged_into: dict[int, int]) -> dict[int, int]:
    """A group's edge overrules those of the smaller groups through which it enters."""
    parents, overruled = {}, set()
    for group in sorted(chosen, reverse=True):
        if group not in overruled:
            _, parent, child = chosen[group]
            parents[child] = parent
            while child != group:
                overruled.add(child)
                child = merged_into[child]
    return parents
