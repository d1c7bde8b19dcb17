"""Read a spreadsheet's cells as air dates, channels and programmes."""

import re
from dataclasses import dataclass, field

from bnsite.archive.file_matching import tails
from bnsite.core.dates import (
    AmbiguousDateError,
    DateError,
    Order,
    order_shown_by,
    read_time,
    read_zone,
)
from bnsite.core.labels import usual_spellings
from bnsite.ingest.details import LONGEST, Details, MetadataRules, date_details, with_default_zone
from bnsite.ingest.sheets import Rows

_NOTHING = re.compile(r"(?i)n/?a|none|null|nan|unknown|tb[acd]|[-–—?]*")


@dataclass
class Row:
    line: int
    name: str
    details: Details = field(default_factory=dict)
    # Why it is left out.
    fault: str = ""
    is_ambiguous: bool = False


def read_cells(cells: Rows, rules: MetadataRules) -> list[Row]:
    order = rules.order or order_shown_by(own.get("date", "") for _, own in cells)
    rows = [_read(line, own, order, rules) for line, own in cells]
    for name in ("channel", "programme"):
        typed = [row.details for row in rows if row.details.get(name)]
        usual = usual_spellings(details[name] for details in typed)
        for details in typed:
            details[name] = usual[details[name]]
    return rows


def _read(line: int, cells: dict[str, str], order: Order | None, rules: MetadataRules) -> Row:
    row = Row(line, cells["file"][-1000:])
    given = {
        name: " ".join(cell.split()) for name, cell in cells.items() if not _NOTHING.fullmatch(cell)
    }
    try:
        details = date_details(given["date"], order) if "date" in given else {}
        if "time" in given:
            details["time"], zone = read_time(given["time"])
            details |= {"zone": zone} if zone else {}
        if "zone" in given and "zone" not in details:
            details["zone"] = read_zone(given["zone"])
    except DateError as error:
        row.fault, row.is_ambiguous = f"{error}.", isinstance(error, AmbiguousDateError)
        return row
    for name, most in LONGEST.items():
        if len(given.get(name, "")) > most:
            row.fault = f"The {name} is longer than {most} characters."
    if not tails(row.name):
        row.fault = "It names no file."
    row.details = with_default_zone(
        details | {name: given[name] for name in LONGEST if name in given}, rules
    )
    return row
