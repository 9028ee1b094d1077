"""Each child's candidate parents, and how child and parent lie in the text.

A child has a fixed number of candidates, so that work grows in step with the text.
"""

from dataclasses import dataclass

import numpy as np

from parser.layout import Layout
from parser.mentions import PLAUSIBLE, Mention
from sayso.document import Kind

NEAREST_CONCEIVERS = 20
NEAREST_EVENTS = 10
NEAREST_IMPLAUSIBLE = 20
PAPER_CANDIDATES = 16
PAPER_SENTENCES = 5

DISTANCES = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70, 110, 200])
FEATURE_VALUES = 2 * len(DISTANCES) + 2
FEATURES = 10


@dataclass
class Table:
    """Mentions as arrays."""

    first: np.ndarray
    last: np.ndarray
    is_conceiver: np.ndarray
    chance: np.ndarray

    @classmethod
    def of(cls, mentions: list[Mention]) -> "Table":
        return cls(
            np.array([mention.first for mention in mentions]),
            np.array([mention.last for mention in mentions]),
            np.array([mention.kind is Kind.CONCEIVER for mention in mentions], dtype=np.int64),
            np.array([mention.chance for mention in mentions], dtype=np.float32),
        )


def candidate_parents(table: Table, layout: Layout, is_papers: bool) -> np.ndarray:
    """[children, candidates] of mention numbers, with -1 in the empty places."""
    if is_papers:
        parents = _nearest(table, np.arange(len(table.last)), PAPER_CANDIDATES)
        sentence = layout.sentence[table.last]
        return np.where(abs(sentence[parents] - sentence[:, None]) <= PAPER_SENTENCES, parents, -1)
    # Implausible spans, which a caller may ask about, must not crowd out a distant speaker.
    plausible = table.chance >= PLAUSIBLE
    pools = [
        (plausible & (table.is_conceiver == 1), NEAREST_CONCEIVERS),
        (plausible & (table.is_conceiver == 0), NEAREST_EVENTS),
        (~plausible, NEAREST_IMPLAUSIBLE),
    ]
    return np.hstack([_nearest(table, np.flatnonzero(pool), count) for pool, count in pools])


def _nearest(table: Table, pool: np.ndarray, count: int) -> np.ndarray:
    children = np.arange(len(table.last))[:, None]
    if not len(pool):
        return np.full((len(children), 1), -1)
    pool = pool[np.argsort(table.last[pool], kind="stable")]
    places = np.searchsorted(table.last[pool], table.last)[:, None] + np.arange(-count, count + 1)
    parents = pool[places.clip(0, len(pool) - 1)]
    parents[(places < 0) | (places >= len(pool)) | (parents == children)] = -1
    distance = np.where(parents < 0, np.inf, abs(table.last[parents] - table.last[children]))
    order = np.argsort(distance, kind="stable")[:, : min(count, len(pool))]
    return np.take_along_axis(parents, order, axis=1)


def pair_features(table: Table, layout: Layout, parents: np.ndarray) -> np.ndarray:
    """[children, candidates, FEATURES] of rows in one embedding table."""
    child, parent = table.last[:, None], table.last[parents]
    sentence, paragraph, quotation = layout.sentence, layout.paragraph, layout.quotation
    opening, closing = layout.quotation_ends()
    quoted = quotation >= 0
    conceivers = table.chance * table.is_conceiver
    speakers = conceivers * ~quoted[table.last]
    features = [
        _bucket(parent - child),
        _bucket(sentence[parent] - sentence[child]),
        _bucket(paragraph[parent] - paragraph[child]),
        _bucket(_rank(table, conceivers, child, parent, len(layout))),
        _bucket(_rank(table, speakers, child, parent, len(layout))),
        _if(quoted[child], _bucket(sentence[parent] - sentence[opening[child]])),
        _if(quoted[child], _bucket(sentence[parent] - sentence[closing[child]])),
        _if(quoted[child], _bucket(parent - parent.clip(opening[child], closing[child]))),
        quoted[child] + 2 * quoted[parent] + 4 * (quotation[child] == quotation[parent]),
        table.is_conceiver[:, None] + 2 * table.is_conceiver[parents],
    ]
    return np.stack(features, axis=-1) + FEATURE_VALUES * np.arange(FEATURES)


def _bucket(distance: np.ndarray) -> np.ndarray:
    size = np.searchsorted(DISTANCES, abs(distance), side="right")
    return len(DISTANCES) + np.sign(distance) * size


def _if(applies: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.where(applies, values, FEATURE_VALUES - 1)


def _rank(
    table: Table, weights: np.ndarray, child: np.ndarray, parent: np.ndarray, words: int
) -> np.ndarray:
    """One more than the weight of the mentions between the two, signed by direction."""
    before = np.append(0, np.bincount(table.last, weights, minlength=words).cumsum())
    between = before[np.maximum(child, parent)] - before[np.minimum(child, parent) + 1]
    return np.sign(parent - child) * (1 + between.clip(min=0).round().astype(np.int64))
