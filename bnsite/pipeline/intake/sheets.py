"""Read a spreadsheet of air dates, channels and programmes."""

import datetime as dt
import zipfile
from pathlib import Path, PurePath

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from transcription.errors import InputError
from transcription.reading.files import LARGEST
from transcription.reading.tables import Cells, Table, read_table, table_of

WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
SUFFIXES = WORKBOOKS | {".csv", ".tsv"}
MOST_ROWS, MOST_CELLS = 200_000, 5_000_000
HEADINGS = {
    "file": (
        "filename",
        "file",
        "path",
        "filepath",
        "mediafile",
        "recording",
        "media",
        "name",
        "archivo",
        "fichero",
        "failinimi",
        "fail",
        "namafail",
    ),
    "date": (
        "airdate",
        "broadcastdate",
        "txdate",
        "transmissiondate",
        "datetime",
        "dateandtime",
        "aired",
        "airedat",
        "broadcastat",
        "broadcast",
        "date",
        "fecha",
        "kuupaev",
        "tarikh",
    ),
    "time": (
        "airtime",
        "broadcasttime",
        "txtime",
        "starttime",
        "time",
        "start",
        "hora",
        "kellaaeg",
        "masa",
    ),
    "zone": ("timezone", "zone", "tz"),
    "channel": (
        "channel",
        "channelname",
        "station",
        "network",
        "broadcaster",
        "canal",
        "kanal",
        "saluran",
    ),
    "programme": (
        "programme",
        "program",
        "programmename",
        "programname",
        "programmetitle",
        "show",
        "series",
        "programa",
        "saade",
        "rancangan",
    ),
    "title": ("title", "episode", "titulo", "pealkiri", "tajuk"),
}
Rows = list[tuple[int, dict[str, str]]]


def read_sheet(path: Path, name: str) -> Rows:
    """Each row's line and cells. Raises InputError."""
    if (suffix := PurePath(name).suffix.lower()) in WORKBOOKS:
        tables = _workbook(path, tells_merges=suffix != ".ods")
    else:
        tables = list(filter(None, [read_table(path, HEADINGS)]))
    usable = [table for table in tables if "file" in table.columns and len(table.columns) > 1]
    if not usable:
        raise InputError(
            "the spreadsheet needs a column headed File, and one headed Date, Time, "
            "Channel, Programme or Title"
        )
    rows = [row for table in usable for row in table.rows if any(row[1].values())]
    if not 0 < len(rows) <= MOST_ROWS:
        raise InputError(f"a spreadsheet must have from 1 to {MOST_ROWS:,} rows under its header")
    return rows


def _workbook(path: Path, tells_merges: bool) -> list[Table]:
    """Every sheet that has a header, since a catalogue often has one for each year."""
    sizes = [path.stat().st_size]
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                sizes.append(sum(member.file_size for member in archive.infolist()) // 10)
        if max(sizes) > LARGEST:
            raise InputError(
                f"the spreadsheet is larger than {LARGEST // 10**6} MB, or ten times that unpacked"
            )
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
            sheets = (
                book.get_sheet_by_name(name, load_merged_cells=tells_merges)
                for name in book.sheet_names
            )
            tables = (table_of(_cells(sheet, tells_merges), HEADINGS) for sheet in sheets)
            return list(filter(None, tables))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError("the spreadsheet is damaged, or locked with a password") from error


def _cells(sheet: CalamineSheet, tells_merges: bool) -> Cells:
    if sheet.height * sheet.width > MOST_CELLS:
        raise InputError(f"the sheet “{sheet.name}” has more than {MOST_CELLS:,} cells")
    top, left = sheet.start or (0, 0)
    rows = [list(map(_text, row)) for row in sheet.to_python()]
    # One date or channel is often merged down over all the rows that it holds for.
    for (first, column), (last, _) in sheet.merged_cell_ranges if tells_merges else ():
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return list(enumerate(rows, top + 1))


def _text(cell: object) -> str:
    if isinstance(cell, dt.timedelta):
        cell = (dt.datetime.min + cell % dt.timedelta(1)).time()
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return str(cell).replace("\0", "").strip()
