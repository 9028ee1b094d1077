"""FactBank's view: a value for each event from each source that is relevant to it."""

from sayso.factbank.annotation import (
    AUTHOR_SOURCE,
    VALUES,
    Annotation,
    Chain,
    Event,
    Grid,
    Source,
    marked_events,
)
from sayso.factbank.reader import read_tables
from sayso.factbank.view import from_tree, to_tree
from sayso.factbank.writer import write_tables

__all__ = [
    "AUTHOR_SOURCE",
    "VALUES",
    "Annotation",
    "Chain",
    "Event",
    "Grid",
    "Source",
    "from_tree",
    "marked_events",
    "read_tables",
    "to_tree",
    "write_tables",
]
