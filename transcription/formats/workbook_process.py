"""Print a workbook's sheets as JSON Lines, within a limit on memory. Run as a script.

Calamine lays a sheet out whole before its size can be asked, and ends the process if it cannot.
"""

import datetime as dt
import json
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

DAMAGED = 3


def print_sheets(path: Path, tells_merges: bool) -> None:
    """Print each sheet's name, and then each row that is not empty as [number, cells]."""
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
            print(json.dumps(name))
            for row in _rows(sheet, tells_merges):
                print(json.dumps(row))


def _rows(sheet: CalamineSheet, tells_merges: bool) -> Iterator[tuple[int, list[str]]]:
    top, left = sheet.start or (0, 0)
    rows = sheet.to_python()
    # One date or channel is often merged down over all the rows that it holds for.
    for (first, column), (last, _) in sheet.merged_cell_ranges if tells_merges else ():
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    for number, row in enumerate(rows, top + 1):
        if row.count("") < len(row):
            yield number, list(map(_text, row))


def _text(cell: object) -> str:
    if isinstance(cell, dt.timedelta):
        cell = (dt.datetime.min + cell % dt.timedelta(1)).time()
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return str(cell).replace("\0", "").strip()


if __name__ == "__main__":
    file_name, suffix, most_bytes = sys.argv[1:]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_DATA, (int(most_bytes), int(most_bytes)))
    try:
        print_sheets(Path(file_name), tells_merges=suffix != ".ods")
    except CalamineError:
        sys.exit(DAMAGED)
