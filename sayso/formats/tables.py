"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TextIO

from sayso.errors import InputError
from sayso.formats.text import MAX_LINE, FilePath, read_lines

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30
"""Lines in which to look for the header, since titles may stand above it."""

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


class MissingColumns(InputError):
    """No line of the file names the columns that are needed."""


def read_table(path: FilePath, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and its trimmed cells, by lower-case column name."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = (line for _, line in read_lines(path))
    top = list(islice(lines, HEADER_WITHIN))
    header_line, separator, names = _find_header(top, required, path)
    reader = csv.reader(
        chain(top[header_line:], lines),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    line = header_line + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(names) :]):
                cause = f"the row has more cells than the header; quote cells with {separator!r}"
                raise InputError(cause, path, line)
            if any(cells) and not _is_header(cells, names):
                cells += [""] * (len(names) - len(cells))
                yield line, {name: cell for name, cell in zip(names, cells, strict=False) if name}
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        cause = f'a quoted cell is not closed properly ({error}); inside one, write " as ""'
        raise InputError(cause, path, line) from error


def _is_header(cells: list[str], names: list[str]) -> bool:
    """Files that were joined end to end repeat their header."""
    return cells[0].lower() == names[0] and [cell.lower() for cell in cells] == names


def _find_header(
    top: list[str], required: Sequence[str], path: FilePath
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(top, 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            if not set(required) <= set(names):
                continue
            named = [name for name in names if name]
            if len(set(named)) < len(named):
                raise InputError("two columns have the same name; rename one", path, number)
            return number, separator, names
    raise MissingColumns(f"no header row was found; add one with: {', '.join(required)}", path, 1)


def spreadsheet_safe(value: object) -> str:
    """A cell that a spreadsheet shows as it is, and does not run as a formula."""
    cell = "" if value is None else str(value)
    runs = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs and not _NUMBER.fullmatch(cell) else cell


def write_table(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file)
    writer.writerow(header)
    writer.writerows(map(spreadsheet_safe, row) for row in rows)
