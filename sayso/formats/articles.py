"""Raw articles from text files, JSONL, CSV and folders of them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from pathlib import Path

from sayso.document import Document
from sayso.errors import InputError, located
from sayso.formats import jsonl, timeml
from sayso.formats.tables import MissingColumns, read_table
from sayso.formats.text import FilePath, read_text
from sayso.standoff import checksum
from sayso.validation import MAX_CHARACTERS, check_document

Reader = Callable[[Path], Iterable[Document]]
Numbered = Iterator[tuple[int | None, Document]]
Readers = Mapping[str, Callable[[Path], Numbered]]


def read_articles(
    paths: FilePath | Iterable[FilePath],
    readers: Mapping[str, Reader] | None = None,
    on_skip: Callable[[Path], object] = lambda path: None,
) -> Iterator[Document]:
    """The articles in files and folders. One that is given twice comes once.

    `readers` adds formats by suffix, such as ".conllu". `on_skip` hears of each file in a folder
    that is passed over because it holds no articles.
    """
    known: dict[str, Callable[[Path], Numbered]] = dict(_READERS)
    for suffix, reader in (readers or {}).items():
        known[f".{suffix.lower().lstrip('.')}"] = partial(_unnumbered, reader)
    seen: dict[str, tuple[str, Path]] = {}
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        found = _folder(path, known, on_skip) if path.is_dir() else _file(path, known)
        empty = True
        for file, line, document in found:
            empty = False
            with located(file, line):
                _check_article(document)
                fresh = _is_fresh(document, file, seen)
            if fresh:
                yield document
        if empty:
            raise InputError(f"holds no articles; give files with text ({_kinds(known)})", path)


def _check_article(document: Document) -> None:
    check_document(document)
    if not document.has_words or not document.text.strip():
        raise InputError(f"article {document.id!r} has no text; add it or remove the article")


def _is_fresh(document: Document, file: Path, seen: dict[str, tuple[str, Path]]) -> bool:
    digest = checksum(document.text)
    if document.id not in seen:
        seen[document.id] = digest, file
        return True
    first_digest, first_file = seen[document.id]
    if digest != first_digest:
        raise InputError(f"another article in {first_file} has the id {document.id!r}; rename one")
    return False


def _file(path: Path, known: Readers) -> Iterator[tuple[Path, int | None, Document]]:
    if not path.exists():
        raise InputError("there is no such file or folder; check the path", path)
    reader = known.get(path.suffix.lower() or ".txt")
    if reader is None:
        raise InputError(f"articles cannot be read from this; save it as {_kinds(known)}", path)
    return ((path, line, document) for line, document in reader(path))


def _folder(
    folder: Path, known: Readers, on_skip: Callable[[Path], object]
) -> Iterator[tuple[Path, int | None, Document]]:
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        if not path.is_file() or any(part.startswith((".", "~$")) for part in inside.parts):
            continue
        reader = known.get(path.suffix.lower())
        # A .json file among articles is far more often their metadata than JSON Lines.
        if reader is None or path.suffix.lower() == ".json":
            on_skip(path)
            continue
        try:
            for line, document in reader(path):
                if reader is _plain:
                    document.id = inside.with_suffix("").as_posix()
                yield path, line, document
        except MissingColumns:
            on_skip(path)


def _plain(path: Path) -> Numbered:
    yield None, Document(path.stem, read_text(path, MAX_CHARACTERS).strip())


def _table(path: Path) -> Numbered:
    for line, row in read_table(path, ["text"]):
        text = row.pop("text")
        if not text:
            raise InputError("the `text` cell is empty; fill it or remove the row", path, line)
        name = row.pop("id", "") or f"article-{checksum(text)[:16]}"
        yield line, Document(name, text, meta=dict(row))


def _unnumbered(reader: Reader, path: Path) -> Numbered:
    return ((None, document) for document in reader(path))


def _kinds(known: Readers) -> str:
    return ", ".join(known)


_READERS: Readers = {
    ".txt": _plain,
    ".text": _plain,
    ".jsonl": jsonl.read_numbered,
    ".ndjson": jsonl.read_numbered,
    ".json": jsonl.read_numbered,
    ".csv": _table,
    ".tsv": _table,
    ".tml": timeml.read_numbered,
}
