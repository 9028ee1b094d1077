"""Whole distributions for spans that a caller asks about."""

from dataclasses import dataclass

from sayso.document import Document, Span
from sayso.strengths import Strength


@dataclass
class Belief:
    """`node` is the chance that the span is a node. The rest assumes that it is one.

    `parents` maps `AUTHOR`, `UNSPECIFIED` and nearby spans to probabilities that sum to 1.
    """

    node: float
    parents: dict[str | Span, float]
    strengths: dict[Strength, float]


@dataclass
class Beliefs:
    """The parser's own tree, and beliefs about its nodes and the spans asked about."""

    document: Document
    events: dict[Span, Belief]
    conceivers: dict[Span, Belief]
