"""Story boundaries from a table, JSON or a Transcriber file, as times or as word positions."""

import re
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from transcription.errors import InputError
from transcription.formats.files import is_xml, read_scripts
from transcription.formats.json_formats import json_values, lowered
from transcription.formats.scripts import fault
from transcription.formats.tables import Row, Table, heading_key, is_workbook, read_table
from transcription.formats.text import text_lines
from transcription.languages.base import without_accents

SECONDS, WORDS, UNSTATED = "s", "w", ""
FURTHEST = 10**7
HEADINGS = {
    SECONDS: (
        "time",
        "times",
        "seconds",
        "sec",
        "timecode",
        "starttime",
        "startseconds",
        "starts",
        "boundarytime",
    ),
    WORDS: (
        "firstword",
        "word",
        "wordindex",
        "wordposition",
        "wordpositions",
        "startword",
        "position",
        "positions",
    ),
    UNSTATED: ("boundary", "boundaries", "start", "begin"),
    "end": ("end", "endtime", "stop"),
    "word_count": ("wordcount",),
    "duration": ("duration",),
    "length": ("length", "totalwords"),
    "name": ("recording", "file", "filename", "audiofilepath"),
}


class Positions(NamedTuple):
    places: list[float]
    # The recording's, if the file gives it.
    length: float | None


@dataclass
class Boundaries:
    """One recording's boundaries. A file may give them in both units, or not say which it uses."""

    name: str = ""
    places: dict[str, list[float]] = field(default_factory=dict)
    # The recording's start and end, which are no boundaries.
    origins: dict[str, float] = field(default_factory=dict)
    lengths: dict[str, float] = field(default_factory=dict)

    def origin_in(self, unit: str) -> float:
        """Return where the first story starts, or 0 if the file does not say."""
        return self.origins.get(unit if unit in self.places else UNSTATED, 0)

    def in_unit(self, unit: str) -> Positions | None:
        """Return the boundaries in this unit, or None if the file gives only the other one."""
        own = unit if unit in self.places else UNSTATED
        if own not in self.places and any(self.places.values()):
            return None
        length = self.lengths.get(unit, self.lengths.get(UNSTATED))
        inner = {
            p for p in self.places.get(own, ()) if self.origin_in(unit) < p < (length or FURTHEST)
        }
        return Positions(sorted(inner), length)


def read_boundaries(path: Path, name: str | None = None) -> list[Boundaries]:
    """Read the story boundaries of each recording in a file. Raises InputError."""
    suffix = PurePath(name or path).suffix.lower()
    if is_workbook(name or path):
        return _from_table(read_table(path, HEADINGS, name) or Table([], []))
    if is_xml(path, suffix):
        (script,) = read_scripts(path, name)
        if not script.sections:
            raise InputError("the file has no Transcriber sections")
        end = max((utterance.end or 0 for utterance in script.utterances), default=0)
        return [
            Boundaries(
                script.name,
                {SECONDS: script.sections},
                {SECONDS: script.sections[0]},
                {SECONDS: end},
            )
        ]
    lines = text_lines(path)
    if suffix in (".json", ".jsonl") or re.match(r"\s*[\[{]", "".join(lines[:20])):
        return [
            one for line, value in json_values("".join(lines)) for one in _from_json(value, line)
        ] or [Boundaries()]
    if table := read_table(path, HEADINGS):
        return _from_table(table)
    return [_from_list(lines)]


def _from_json(value: Any, line: int) -> list[Boundaries]:
    if isinstance(value, list) and not any(isinstance(one, dict) for one in value):
        value = {"boundaries": value}
    row = {
        heading_key(key): own
        for key, own in lowered({"stories": value} if isinstance(value, list) else value).items()
    }
    name = next((str(row[key]) for key in (*HEADINGS["name"], "id") if key in row), "")
    listed = next(
        (row[k] for k in ("stories", "segments", "boundaries") if isinstance(row.get(k), list)),
        None,
    )
    found = Boundaries(name)
    if listed and all(isinstance(one, dict) for one in listed):
        parts = _from_table(
            _as_table(listed, line), are_stories="boundaries" not in row and isinstance(value, dict)
        )
        if len(parts) > 1 or parts[0].name:
            return parts
        found = Boundaries(name, parts[0].places, parts[0].origins, parts[0].lengths)
    elif listed and "segments" in row and all(isinstance(one, str) for one in listed):
        *edges, length = accumulate(len(text.split()) for text in listed)
        return [Boundaries(name, {WORDS: list(edges)}, {}, {WORDS: length})]
    else:
        for unit, ways in (
            (SECONDS, HEADINGS[SECONDS]),
            (WORDS, (*HEADINGS[WORDS], "words")),
            (UNSTATED, HEADINGS[UNSTATED]),
        ):
            for own in (row[way] for way in ways if isinstance(row.get(way), list)):
                found.places[unit] = [_place(str(one), line) for one in own]
        if not found.places and listed != []:
            raise fault(line, 'has no list of "boundaries", "times", "positions" or "stories"')
    if UNSTATED in found.places and (stated := str(row.get("unit", ""))[:1].lower()) in (
        SECONDS,
        WORDS,
    ):
        found.places[stated] = found.places.pop(UNSTATED)
    for unit, keys in (
        (SECONDS, ["duration"]),
        (WORDS, ["words", "wordcount", "totalwords"]),
        (UNSTATED, ["length"]),
    ):
        for own in (row[key] for key in keys if row.get(key) is not None):
            if not isinstance(own, list):
                found.lengths[unit] = _place(str(own), line)
            elif own and isinstance(own[0], dict):
                found.lengths[unit] = len(own)
    return [found]


def _as_table(objects: list[dict[str, Any]], line: int) -> Table:
    rows = [{heading_key(key): str(value) for key, value in one.items()} for one in objects]
    keys = {
        name: way for name, ways in HEADINGS.items() for way in reversed(ways) if way in rows[0]
    }
    return Table(
        list(keys),
        [Row(line, {name: row.get(way, "") for name, way in keys.items()}) for row in rows],
    )


def _from_table(table: Table, are_stories: bool = False) -> list[Boundaries]:
    """Rows that have ends are stories, and the first one's start is no boundary."""
    units = [unit for unit in (SECONDS, WORDS, UNSTATED) if unit in table.columns]
    if not units:
        raise InputError("the file has no column headed time, start or word")
    are_stories = are_stories or bool({"end", "word_count"} & set(table.columns))
    recordings: dict[str, Boundaries] = {}
    for line, row in table.rows:
        own = recordings.setdefault(
            without_accents(row.get("name", "")).casefold(), Boundaries(row.get("name", ""))
        )
        for column in units:
            # Beside a column of words, or with a clock's colon, a start is a time.
            unit = (
                SECONDS if column == UNSTATED and (WORDS in units or ":" in row[column]) else column
            )
            place = _place(row[column], line)
            own.places.setdefault(unit, []).append(place)
            if are_stories:
                own.origins[unit] = min(own.origins.get(unit, place), place)
            size, end = unit == WORDS and row.get("word_count"), row.get("end")
            if size or (end and (unit != WORDS or len(units) == 1)):
                last = place + _place(size, line) if size else _place(end or "", line)
                own.lengths[unit] = max(own.lengths.get(unit, 0), last)
    return list(recordings.values()) or [Boundaries()]


def _from_list(lines: list[str]) -> Boundaries:
    """Read a list of numbers: one on each line, or all on one."""
    filled = [
        (n, line.strip(' \t\n",;'))
        for n, line in enumerate(lines, 1)
        if line.strip(' \t\n",;') and line[0] != "#"
    ]
    if len(filled) == 1:
        line, text = filled[0]
        if re.fullmatch(r"\d+,\d+", text):
            raise fault(
                line,
                f"has “{text}”, which may be one number or two; put one on each line, "
                f"with a decimal point",
            )
        filled = [
            (line, one)
            for one in re.split(r"\s*;\s*|\t" if re.search("[;\t]", text) else r"[,\s]+", text)
        ]
    unit = SECONDS if any(":" in text for _, text in filled) else UNSTATED
    return Boundaries(places={unit: [_place(text, line) for line, text in filled]})


def _place(written: str, line: int) -> float:
    """Parse a number, or hours, minutes and seconds."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", written):
        raise fault(
            line, f"has “{written}”, which reads two ways; use a decimal point and no other mark"
        )
    match = re.fullmatch(
        r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,7}(?:[.,]\d*)?(?:[eE][-+]?\d\d?)?) ?s?", written
    )
    if not match:
        raise fault(line, f"has “{written[:40]}” where a time or a word's position belongs")
    return 3600 * int(match[1] or 0) + 60 * int(match[2] or 0) + float(match[3].replace(",", "."))
