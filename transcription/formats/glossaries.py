"""The rows of a glossary, from a plain list or a table: a name, and then how it sounds."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from transcription.formats.scripts import fault
from transcription.formats.tables import (
    Cells,
    heading_key,
    is_workbook,
    separator_of,
    split_cells,
    too_many_cells,
    workbook_sheets,
)
from transcription.formats.text import text_lines

HEADINGS = {"name": ("name", "names"), "sounds": ("soundslike",)}
# In lines.
LONGEST_TITLE = 3
_SEPARATOR = re.compile(r"[=|\t;,]")
_FIRST_SEPARATOR = re.compile(r'\s*(?:"(?:[^"]|"")*")?[^=|\t;,]*(.?)')


class GlossaryRow(NamedTuple):
    line: int
    name: str
    sounds_like: list[str]


Rows = Iterator[GlossaryRow]


def glossary_rows(path: Path, name: str | None) -> Rows:
    """Yield each name's line, and the name with its spellings. Raises InputError."""
    if not is_workbook(name or path):
        yield from typed_rows(text_lines(path), strict=True)
        return
    sheets = workbook_sheets(path, name)
    # Beside a sheet that has a header, one without holds notes.
    headed = [cells for cells in sheets if any(_columns(row) for _, row in cells)]
    for cells in headed or sheets:
        yield from _named(cells, strict=True)


def typed_rows(lines: Sequence[str], strict: bool) -> Rows:
    """Read a table by its header's separator, and a plain list by each line's own."""
    lines = [line.rstrip("\r\n") + "\n" for line in lines]
    if (separator := separator_of(lines, HEADINGS)) and any(
        len(row) > 1 and _columns(row) for _, row in split_cells(lines, separator, strict=False)
    ):
        cells = split_cells(lines, separator, strict)
        # A stored glossary may have a quotation mark that never closes, and lose no line to it.
        if not strict and any(row and "\n" in row[-1] for _, row in cells):
            cells = [(n, _split(line, separator)) for n, line in enumerate(lines, 1)]
    else:
        cells = [(n, _split(line)) for n, line in enumerate(lines, 1)]
    yield from _named(cells, strict)


def written_row(name: str, sounds_like: Sequence[str]) -> str:
    """Write the line that reads back as this name."""
    if _SEPARATOR.search(name) or name.startswith('"'):
        name = '"' + name.replace('"', '""') + '"'
    return f"{name} = {', '.join(sounds_like)}" if sounds_like else name


def _split(line: str, separator: str = "") -> list[str]:
    line = line.strip("\n ")
    first = _FIRST_SEPARATOR.match(line)
    rows = split_cells([line], separator or (first and first[1]) or "=", strict=False)
    return rows[0][1] if rows else [line]


def _named(cells: Cells, strict: bool) -> Rows:
    """Yield the names in some rows. Under a header, only the columns that it names are read."""
    headers = [at for at, (_, row) in enumerate(cells) if _columns(row)]
    # A few lines above the first header are the sheet's title.
    if headers and sum(_is_filled(row) for _, row in cells[: headers[0]]) <= LONGEST_TITLE:
        cells = cells[headers[0] :]
    columns: list[int] = []
    width = 0
    for number, row in cells:
        if found := _columns(row):
            # A list under the one heading is still a list.
            columns, width = found if len(row) > 1 else [], len(row)
            continue
        if not _is_filled(row):
            continue
        if strict and not width and "soundslike" in map(heading_key, row):
            raise fault(number, "is a header with no column headed Name")
        if columns and "=" in row[0]:
            # A line of a plain list, typed under a pasted table.
            row = [*row[0].split("=", 1), *row[1:]]
        elif columns:
            row = _chosen(row, columns, width, number if strict else None)
        else:
            row = list(filter(_has_words, row))
        ways = (way.strip(' "') for cell in row[1:] for way in _SEPARATOR.split(cell))
        if _has_words(row[0]):
            name, *others = (" ".join(cell.split()) for cell in (row[0], *filter(_has_words, ways)))
            yield GlossaryRow(number, name, others)


def _chosen(row: list[str], columns: list[int], width: int, line: int | None) -> list[str]:
    """Pick a row's name and spellings. Without a `line` to blame, a faulty row keeps its name."""
    padded, surplus = row + [""] * width, row[width:]
    # With no other column, more cells can only be more spellings.
    if not any(surplus) or columns == list(range(width)):
        return [*(padded[n] for n in columns), *surplus]
    if line:
        raise too_many_cells(line)
    return [padded[columns[0]]]


def _columns(row: list[str]) -> list[int] | None:
    """If this is a header, return the column of names, and then those of how they sound."""
    keys = list(map(heading_key, row))
    named = [n for n, key in enumerate(keys) if key in HEADINGS["name"]]
    sounds = [n for n, key in enumerate(keys) if key.startswith(HEADINGS["sounds"])]
    return [named[0], *sounds] if named else None


def _is_filled(row: list[str]) -> bool:
    return any(map(_has_words, row)) and not row[0].startswith(("#", "```"))


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
