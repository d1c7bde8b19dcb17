"""Tables as people save them: a workbook or any separator, a title on top, empty rows."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import NamedTuple

from transcription.errors import InputError
from transcription.formats.scripts import fault
from transcription.formats.text import text_lines
from transcription.languages.base import without_accents

WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
# How far down the header may be.
MOST_TITLE_ROWS = 30
# Each row's number in the file, and its cells.
Cells = list[tuple[int, list[str]]]
# The ways in which each column may be headed.
Headings = Mapping[str, Sequence[str]]


class Row(NamedTuple):
    # Its number in the file.
    line: int
    # By the name of their column.
    cells: dict[str, str]


@dataclass(frozen=True)
class Table:
    # The known columns that it has, by their own names.
    columns: list[str]
    rows: list[Row]


def read_table(path: Path, headings: Headings, name: str | None = None) -> Table | None:
    """Return the first table that has a header, if any. Raises InputError."""
    return next(iter(read_tables(path, headings, name)), None)


def read_tables(path: Path, headings: Headings, name: str | None = None) -> list[Table]:
    """Return a table for each sheet that has a header. Raises InputError.

    `name` is the file's own, where `path` is a temporary one.
    """
    if is_workbook(name or path):
        sheets = workbook_sheets(path, name)
    else:
        lines = text_lines(path)
        separator = separator_of(lines, headings)
        sheets = [split_cells(lines, separator)] if separator else []
    return list(filter(None, (table_of(cells, headings) for cells in sheets)))


def is_workbook(name: str | Path) -> bool:
    return PurePath(name).suffix.lower() in WORKBOOKS


def workbook_sheets(path: Path, name: str | None = None) -> list[Cells]:
    """Return the cells of each sheet of a workbook. Raises InputError."""
    from transcription.formats.workbooks import read_workbook

    return read_workbook(path, PurePath(name or path).suffix.lower())


def separator_of(lines: Sequence[str], headings: Headings) -> str | None:
    """Return the separator that gives a row the most known headings, or None if none gives any."""

    def known(separator: str) -> int:
        rows = split_cells(lines[:MOST_TITLE_ROWS], separator, strict=False)
        keys = (set(map(heading_key, row)) for _, row in rows)
        return max(
            (sum(not own.isdisjoint(w) for w in headings.values()) for own in keys), default=0
        )

    best = max(",;\t|", key=known)
    return best if known(best) else None


def split_cells(lines: Iterable[str], separator: str, strict: bool = True) -> Cells:
    """Split lines of CSV into numbered rows. A fault raises InputError only if `strict`."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")
    cells = []
    try:
        first = 1
        for row in reader:
            if strict and any("\n" in cell for cell in row) and row[-1].endswith("\n"):
                raise fault(first, "has a quotation mark that is never closed")
            cells.append((first, [cell.strip() for cell in row]))
            first = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise fault(reader.line_num, f"cannot be read ({error})") from error
    return cells


def table_of(cells: Cells, headings: Headings) -> Table | None:
    """Return the rows under the header as a table, or None if no row has a known heading."""
    count, at, places = _header(cells[:MOST_TITLE_ROWS], headings)
    if not count:
        return None
    header, rows = cells[at][1], []
    for number, row in cells[at + 1 :]:
        if any(row[len(header) :]):
            raise too_many_cells(number)
        is_rule = all(re.fullmatch(r"[-:=\s]*", cell) for cell in row)
        if not is_rule and row != header and not row[0].startswith(("# ", "```")):
            padded = row + [""] * len(header)
            rows.append(Row(number, {name: padded[place] for name, place in places.items()}))
    return Table(list(places), rows)


def too_many_cells(line: int) -> InputError:
    """Make the error for a row that is wider than its header."""
    return fault(
        line,
        "has more cells than the header; put quotation marks around one that holds the separator",
    )


def heading_key(heading: str) -> str:
    """Reduce a heading to its letters and digits, in lower case and without a bracketed unit."""
    return "".join(filter(str.isalnum, re.sub(r"[(\[].*", "", without_accents(heading).lower())))


def _header(cells: Cells, headings: Headings) -> tuple[int, int, dict[str, int]]:
    """Find the row with the most known headings. Return their count, its place and columns."""
    best: tuple[int, int, dict[str, int]] = 0, 0, {}
    for at, (number, row) in enumerate(cells):
        keys, places = list(map(heading_key, row)), {}
        for name, ways in headings.items():
            # The earlier way wins where a table has two.
            if way := next((way for way in ways if way in keys), None):
                if keys.count(way) > 1:
                    raise InputError(
                        f"line {number} has two columns headed “{row[keys.index(way)]}”"
                    )
                places[name] = keys.index(way)
        if len(places) > best[0]:
            best = len(places), at, places
    return best
