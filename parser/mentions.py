"""Spans of words that may be nodes, to and from BIO tags."""

from dataclasses import dataclass

import numpy as np

from parser.layout import Layout
from sayso.document import Kind

KINDS = (Kind.EVENT, Kind.CONCEIVER)
TAGS = 5
"""Outside; then begin and inside for an event; then begin and inside for a conceiver."""
LONGEST_MENTION = 12
PLAUSIBLE = 0.05
"""The least chance at which a mention competes to be a parent."""


@dataclass(frozen=True, slots=True)
class Mention:
    """`chance` is that of a node of this kind ending at `last`; `exact`, that of this very span."""

    kind: Kind
    first: int
    last: int
    chance: float = 1.0
    exact: float = 1.0


def to_tags(mentions: list[Mention], words: int) -> np.ndarray:
    tags = np.zeros(words, dtype=np.int64)
    for mention in mentions:
        begin = _begin(mention.kind)
        tags[mention.first : mention.last + 1] = begin + 1
        tags[mention.first] = begin
    return tags


def span_chances(
    tags: np.ndarray, layout: Layout, kind: Kind, spans: list[tuple[int, int]]
) -> list[float]:
    """From tag probabilities [words, TAGS], the chance that each run of words is a node."""
    begin, stops = _begin(kind), _stops(tags, layout, kind)
    return [
        float(tags[first, begin] * tags[first + 1 : last + 1, begin + 1].prod() * stops[last])
        for first, last in spans
    ]


def from_tags(tags: np.ndarray, layout: Layout, least: float) -> list[Mention]:
    """The likeliest span at each word where a node ends with a chance of at least `least`."""
    mentions = []
    for kind in KINDS:
        stops = _stops(tags, layout, kind)
        chances = tags[:, _begin(kind) : _begin(kind) + 2].sum(1) * stops
        for last in np.flatnonzero(chances >= least).tolist():
            first, chance = _likeliest_start(tags, layout, kind, last)
            exact = float(chance * stops[last])
            mentions.append(Mention(kind, first, last, float(chances[last]), exact))
    return sorted(mentions, key=lambda mention: mention.last)


def _begin(kind: Kind) -> int:
    return 1 + 2 * KINDS.index(kind)


def _stops(tags: np.ndarray, layout: Layout, kind: Kind) -> np.ndarray:
    goes_on = tags[1:, _begin(kind) + 1] * (np.diff(layout.sentence) == 0)
    return 1 - np.append(goes_on, 0)


def _likeliest_start(tags: np.ndarray, layout: Layout, kind: Kind, last: int) -> tuple[int, float]:
    begin, inside, best = _begin(kind), 1.0, (last, 0.0)
    for first in range(last, max(last - LONGEST_MENTION, -1), -1):
        if inside <= best[1] or layout.sentence[first] != layout.sentence[last]:
            break
        if (chance := inside * tags[first, begin]) > best[1]:
            best = first, chance
        inside *= tags[first, begin + 1]
    return best
