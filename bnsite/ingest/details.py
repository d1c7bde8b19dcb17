"""When and where a recording went out: from a spreadsheet, else its file's name, else its tags."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time
from typing import Any

from bnsite.archive.models import Collection
from bnsite.core.dates import (
    AmbiguousDateError,
    DateError,
    Order,
    read_airing,
    read_time,
    spell_airing,
)
from bnsite.ingest.file_names import dates_in, parts_by
from transcription.audio.containers import Source, open_media

# Some of a Recording's fields.
Details = dict[str, Any]
BLANK: Details = {"date": None, "time": None} | dict.fromkeys(
    ("zone", "doubtful_date", "channel", "programme", "title"), ""
)
LONGEST = {"title": 255, "channel": 100, "programme": 100}
# Not creation_time: that is when the file was made, which may be decades later.
TAGS = {
    "date": ("air_date", "broadcast_date", "date_recorded", "origination_date", "date"),
    "channel": ("network", "channel", "station", "trsn", "service_name"),
    "programme": ("show", "programme", "program", "series"),
}


@dataclass(frozen=True)
class MetadataRules:
    """How to read a batch of files' names and dates, and the details that all of them share."""

    pattern: str = ""
    order: Order | None = None
    zone: str = ""
    fixed: Details = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        collection: Collection,
        pattern: str = "",
        dates: Any = None,
        zone: str = "",
        **fixed: str,
    ) -> MetadataRules:
        given = {name: value for name, value in fixed.items() if value}
        order: Any = dates or collection.date_order or None
        return cls(pattern or collection.name_pattern, order, zone or collection.zone, given)


def own_details(name: str, source: Source | None, rules: MetadataRules) -> Details:
    """Return what a file's name says, over what its tags say. Raises InputError."""
    tags = from_tags(source) if source else {}
    return with_default_zone(overlay(tags, from_name(name, rules)), rules)


def from_name(name: str, rules: MetadataRules) -> Details:
    parts = parts_by(rules.pattern, name) if rules.pattern else {}
    details: Details = {key: parts[key][:most] for key, most in LONGEST.items() if parts.get(key)}
    written = (
        dates_in(parts["date"] + ".x") or [parts["date"]] if "date" in parts else dates_in(name)
    )
    found = [own for text in written if (own := date_details(text, rules.order, is_lenient=True))]
    # Two dates in a name are a period, or a date of copying: neither is the air date.
    if len({(own.get("date"), own.get("doubtful_date")) for own in found}) == 1:
        details |= found[0]
    with suppress(DateError):
        if "time" in parts:
            details["time"], _ = read_time(re.sub(r"[- ]", ":", parts["time"]))
    return details


def from_tags(source: Source) -> Details:
    with open_media(source) as container:
        owners: list[Any] = [container.streams.audio[0], container]
        tags = {
            key.lower(): value.strip("\0 ") for one in owners for key, value in one.metadata.items()
        }
    found = {
        name: next((tags[key] for key in keys if tags.get(key)), "") for name, keys in TAGS.items()
    }
    details: Details = {
        name: printable(found[name])[: LONGEST[name]]
        for name in ("channel", "programme")
        if found[name]
    }
    # Broadcast WAV keeps the time of day apart.
    clock = (
        tags.get("creation_time", "")
        if re.fullmatch(r"\d\d:\d\d:\d\d", tags.get("creation_time", ""))
        else ""
    )
    return details | date_details(f"{found['date']} {clock}", None, is_lenient=True)


def date_details(written: str, order: Order | None, is_lenient: bool = False) -> Details:
    """Read a written date, with any time and zone, as a recording's fields. Raises DateError.

    If lenient, text that is no date gives no fields, and an ambiguous date is kept to ask about.
    """
    try:
        airing = read_airing(written, order)
    except DateError as error:
        if not is_lenient:
            raise
        return (
            {"doubtful_date": written.strip()[:100]}
            if isinstance(error, AmbiguousDateError)
            else {}
        )
    return {name: value for name, value in vars(airing).items() if value not in (None, "")}


def with_default_zone(details: Details, rules: MetadataRules) -> Details:
    return {"zone": rules.zone} | details if "time" in details and rules.zone else details


def describe(details: Details) -> str:
    doubt = details.get("doubtful_date")
    when = spell_airing(details.get("date"), details.get("time"), details.get("zone", ""))
    parts = [when or (f"“{doubt}” reads two ways" if doubt else "date unknown")]
    return ", ".join(
        parts + [details[name] for name in ("channel", "programme", "title") if details.get(name)]
    )


def printable(text: str) -> str:
    """Replace control characters and undecodable bytes, which a file's name may hold."""
    return re.sub("[\0-\x1f\ud800-\udfff]", "\ufffd", text)


def overlay(lower: Details, upper: Details) -> Details:
    """Put one set of details over another. A time and a zone belong to their date."""
    old, new = (one.get("date") or one.get("doubtful_date") for one in (lower, upper))
    stale = ["date", "doubtful_date"] if new else []
    if old and new and (old != new or "time" in upper):
        stale += ["time", "zone"]
    return {name: value for name, value in lower.items() if name not in stale} | upper


def typed(stored: Details) -> Details:
    """Return details that were stored as JSON."""
    kinds: dict[str, Any] = {"date": date, "time": time}
    return {
        name: kinds[name].fromisoformat(str(value)) if value and name in kinds else value
        for name, value in stored.items()
    }


def clearing_doubtful_date(details: Details) -> Details:
    return details | {"doubtful_date": ""} if "date" in details else details
