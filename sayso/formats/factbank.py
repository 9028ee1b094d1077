"""Trees to and from a folder of FactBank's tables."""

from collections.abc import Iterable, Iterator

from sayso.document import Document
from sayso.errors import located
from sayso.factbank import from_tree, read_tables, to_tree, write_tables
from sayso.formats.text import FilePath
from sayso.validation import check_document


def read_numbered(path: FilePath) -> Iterator[tuple[None, Document]]:
    for annotation in read_tables(path):
        with located(path):
            document = to_tree(annotation)
            check_document(document)
        yield None, document


def write(documents: Iterable[Document], path: FilePath) -> None:
    write_tables(map(from_tree, documents), path)
