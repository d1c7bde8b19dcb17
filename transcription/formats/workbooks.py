"""Read the cells of XLSX, XLS and ODS files. A small one can take gigabytes, and is refused."""

import json
import re
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from transcription.errors import InputError
from transcription.formats import workbook_process
from transcription.formats.tables import Cells
from transcription.formats.text import LARGEST

MOST_CELLS = 5_000_000
MOST_CHARACTERS = 4 * LARGEST
# Reading may take this many bytes, and so many more for each byte of the unpacked file.
LEAST_MEMORY, MEMORY_PER_BYTE, MOST_MEMORY = 150 * 10**6, 40, 2 * 10**9
_DAMAGED = "the spreadsheet is damaged, or locked with a password"


def read_workbook(path: Path, suffix: str) -> list[Cells]:
    """Return the rows of each sheet, without the empty ones. Raises InputError."""
    try:
        size = _checked_size(path)
    except OSError as error:
        raise InputError(f"the file cannot be read ({error.strerror})") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, etree.LxmlError) as error:
        raise InputError(_DAMAGED) from error
    memory = min(LEAST_MEMORY + MEMORY_PER_BYTE * size, MOST_MEMORY)
    command = [sys.executable, "-P", workbook_process.__file__, str(path), suffix, str(memory)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        sheets = _sheets(child.stdout or ())
    if child.returncode == workbook_process.DAMAGED:
        raise InputError(_DAMAGED)
    if child.returncode:
        raise InputError(
            f"the spreadsheet cannot be read in {memory // 10**6:,} MB of memory; delete any stray "
            f"cell far from the table, or save it as CSV"
        )
    return sheets


def _sheets(printed: Iterable[bytes]) -> list[Cells]:
    sheets: list[Cells] = []
    cells = characters = 0
    for line in printed:
        # The last line is cut short if the process ran out of memory.
        if line.startswith(b'"'):
            sheets.append([])
        elif line.endswith(b"\n"):
            number, row = json.loads(line)
            cells, characters = cells + len(row), characters + sum(map(len, row))
            if cells > MOST_CELLS or characters > MOST_CHARACTERS:
                raise InputError(
                    f"the spreadsheet has more than {MOST_CELLS:,} cells or "
                    f"{MOST_CHARACTERS // 10**6} MB of text by row {number}"
                )
            sheets[-1].append((number, row))
    return sheets


def _checked_size(path: Path) -> int:
    """Return the file's size unpacked. What makes an XLSX too large is found here, and named."""
    too_large = f"the spreadsheet is larger than {LARGEST // 10**6} MB, or ten times that unpacked"
    if (size := path.stat().st_size) > LARGEST:
        raise InputError(too_large)
    if not zipfile.is_zipfile(path):
        return size
    with zipfile.ZipFile(path) as archive:
        if (size := sum(member.file_size for member in archive.infolist())) > 10 * LARGEST:
            raise InputError(too_large)
        lengths = [
            sum(map(len, string.itertext()))
            for name in archive.namelist()
            if name.lower() == "xl/sharedstrings.xml"
            for string in _elements(archive, name, "si")
        ]
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                _check_sheet(_elements(archive, name, "row"), lengths)
    return size


def _check_sheet(rows: Iterable[Any], lengths: list[int]) -> None:
    """Raise InputError if a sheet is too large.

    `lengths` are those of the shared strings, each of which any number of cells may show.
    """
    height = width = characters = 0
    longest = 0, ""
    for cell in (cell for row in rows for cell in row if len(cell)):
        name = cell.get("r", "")
        if place := re.fullmatch(r"([A-Z]{1,3})(\d{1,9})", name):
            height, width = max(height, int(place[2])), max(width, _column(place[1]))
        if height * width > MOST_CELLS:
            raise InputError(
                f"cell {name} makes its sheet larger than {MOST_CELLS:,} cells; delete it if it "
                f"is a stray one"
            )
        shared = cell[-1].text or "" if cell.get("t") == "s" else ""
        if shared.isdecimal() and len(shared) < 10 and int(shared) < len(lengths):
            characters += (length := lengths[int(shared)])
            longest = (length, name) if length > longest[0] else longest
        if characters > MOST_CHARACTERS:
            raise InputError(
                f"cell {longest[1]} has {longest[0]:,} characters, and with the others that is "
                f"more than {MOST_CHARACTERS // 10**6} MB of text; shorten or delete such cells"
            )


def _column(letters: str) -> int:
    """Return a column's number: A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _elements(archive: zipfile.ZipFile, name: str, tag: str) -> Iterator[Any]:
    """Yield the elements of one kind, with only one of them in memory at a time."""
    with archive.open(name) as file:
        for _, element in etree.iterparse(file, tag=f"{{*}}{tag}", resolve_entities=False):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]
