"""Text files: the one place where bytes become text."""

from collections.abc import Generator
from functools import partial
from os import PathLike
from pathlib import Path

from sayso.errors import InputError
from sayso.validation import is_storable

FilePath = str | PathLike[str]

MAX_LINE = 64_000_000
"""Characters in a line or in a file read whole: room for the longest document with its tree."""


def read_lines(path: FilePath) -> Generator[tuple[int, str], None, None]:
    """A UTF-8 file's lines with their numbers. Every kind of line end becomes a line feed."""
    try:
        with Path(path).open(encoding="utf-8-sig", errors="surrogateescape") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE + 1), ""), 1):
                if not is_storable(line):
                    cause = "this is not UTF-8 text, or holds a NUL; save the file as UTF-8"
                    raise InputError(cause, path, number)
                if len(line) > MAX_LINE:
                    cause = f"the line is over the limit of {MAX_LINE:,} characters; split it"
                    raise InputError(cause, path, number)
                yield number, line
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); check the path", path) from error


def read_text(path: FilePath, limit: int = MAX_LINE) -> str:
    """A whole UTF-8 file of at most `limit` characters."""
    lines, size = [], 0
    for number, line in read_lines(path):
        size += len(line)
        if size - line.endswith("\n") > limit:
            cause = f"the file is over the limit of {limit:,} characters; split it"
            raise InputError(cause, path, number)
        lines.append(line)
    return "".join(lines)


def files_in(path: FilePath, suffix: str) -> list[Path]:
    """The file itself, or a folder's visible files with that suffix."""
    path = Path(path)
    if not path.is_dir():
        return [path]
    visible = (file for file in path.iterdir() if file.is_file() and file.name[0] != ".")
    files = sorted(file for file in visible if file.suffix.lower() == suffix)
    if not files:
        raise InputError(f"the folder has no {suffix} files; check the path", path)
    return files
