"""Uniform Meaning Representation: the document-level modal annotation and its alignments."""

from sayso.formats.umr.reader import read_numbered
from sayso.formats.umr.writer import write

__all__ = ["read_numbered", "write"]
