"""Articles from every kind of file that import accepts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from preprocess.conllu import read_conllu
from sayso.document import Document
from sayso.formats.articles import Reader, read_articles
from sayso.formats.text import FilePath


def read_sources(
    paths: FilePath | Iterable[FilePath],
    on_skip: Callable[[Path], object] = lambda path: None,
    readers: Mapping[str, Reader] | None = None,
) -> Iterator[Document]:
    """Text, JSONL, CSV, CoNLL-U and folders of them. `on_skip` hears of files passed over."""
    return read_articles(paths, {".conllu": read_conllu, **(readers or {})}, on_skip)
