"""Spreadsheets as people save them: any separator, a title above the header, empty rows."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from transcription.errors import InputError
from transcription.languages.base import without_accents
from transcription.reading.files import text_lines
from transcription.reading.scripts import fault

# How far down the header may be.
MOST_TITLE_ROWS = 30
# Each row's number in the file, and its cells.
Cells = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    # The known columns that it has, by their own names.
    columns: list[str]
    rows: list[tuple[int, dict[str, str]]]


def read_table(path: Path, headings: Mapping[str, Sequence[str]]) -> Table | None:
    """`headings` gives the ways in which each column may be headed. None if it has no header."""
    lines = text_lines(path)
    separator = max(
        ",;\t|",
        key=lambda mark: _header(
            split_cells(lines[:MOST_TITLE_ROWS], mark, strict=False), headings
        )[0],
    )
    if not _header(split_cells(lines[:MOST_TITLE_ROWS], separator, strict=False), headings)[0]:
        return None
    return table_of(split_cells(lines, separator), headings)


def split_cells(lines: Iterable[str], separator: str, strict: bool = True) -> Cells:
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


def table_of(cells: Cells, headings: Mapping[str, Sequence[str]]) -> Table | None:
    count, at, places = _header(cells[:MOST_TITLE_ROWS], headings)
    if not count:
        return None
    header, rows = cells[at][1], []
    for number, row in cells[at + 1 :]:
        if any(row[len(header) :]):
            raise fault(
                number,
                "has more cells than the header; put quotation marks around one that "
                "holds the separator",
            )
        is_rule = all(re.fullmatch(r"[-:=\s]*", cell) for cell in row)
        if not is_rule and row != header and not row[0].startswith(("# ", "```")):
            padded = row + [""] * len(header)
            rows.append((number, {name: padded[place] for name, place in places.items()}))
    return Table(list(places), rows)


def heading_key(heading: str) -> str:
    """Without its case, spaces, marks and any unit in brackets."""
    return "".join(filter(str.isalnum, re.sub(r"[(\[].*", "", without_accents(heading).lower())))


def _header(cells: Cells, headings: Mapping[str, Sequence[str]]) -> tuple[int, int, dict[str, int]]:
    """The row with the most known headings: their number, its place, and each one's column."""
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
