"""Read a spreadsheet of air dates, channels and programmes."""

from collections.abc import Sequence
from pathlib import Path

from transcription.errors import InputError
from transcription.formats.tables import WORKBOOKS, read_tables

SUFFIXES = WORKBOOKS | {".csv", ".tsv"}
MOST_ROWS = 200_000
# In characters. Columns that are not read may hold more.
LONGEST_CELL = 1000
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
Rows = Sequence[tuple[int, dict[str, str]]]


def read_sheet(path: Path, name: str) -> Rows:
    """Each row's line and cells. Raises InputError."""
    # A catalogue often has a sheet for each year.
    tables = read_tables(path, HEADINGS, name)
    usable = [table for table in tables if "file" in table.columns and len(table.columns) > 1]
    if not usable:
        raise InputError(
            "the spreadsheet needs a column headed File, and one headed Date, Time, "
            "Channel, Programme or Title"
        )
    rows = [row for table in usable for row in table.rows if any(row[1].values())]
    if not 0 < len(rows) <= MOST_ROWS:
        raise InputError(f"a spreadsheet must have from 1 to {MOST_ROWS:,} rows under its header")
    for number, cells in rows:
        for column, cell in cells.items():
            if len(cell) > LONGEST_CELL:
                raise InputError(
                    f"the {column} on line {number} has {len(cell):,} characters, and the limit "
                    f"is {LONGEST_CELL:,}"
                )
    return rows
