"""Air dates as people write them. What reads two ways is asked about, never guessed."""

import datetime as dt
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal
from zoneinfo import available_timezones

from dateutil import parser

Order = Literal["day-first", "month-first"]
ORDERS: tuple[Order, ...] = ("day-first", "month-first")
FIRST_YEAR, LAST_YEAR = 1900, 2100
MONTH_LANGUAGES = ("en", "es", "et", "ms")
# The parser fills what is missing from a default. Two defaults show what it filled.
_DEFAULTS = dt.datetime(2004, 1, 1, 1), dt.datetime(2008, 3, 3, 3)
_OFFSET = r"(?:UTC|GMT)?\s*([+-])(\d\d?):?(\d\d)?"


class DateError(ValueError):
    """The message follows the value: '“soon” is not a date'."""


class AmbiguousDateError(DateError):
    pass


@dataclass(frozen=True)
class Airing:
    date: dt.date
    time: dt.time | None = None
    zone: str = ""


def read_airing(written: str, order: Order | None = None) -> Airing:
    readings = _readings(written)
    if not readings:
        raise DateError(f"“{written}” is not a whole date; write it as 2024-03-31")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if order:
        return readings[order]
    ways = " or ".join(spell_airing(reading.date) for reading in readings.values())
    raise AmbiguousDateError(f"“{written}” may be {ways}")


def order_shown_by(dates: Iterable[str]) -> Order | None:
    """Return whether a column's dates have the day or the month first, if they show it.

    One with 31/03/2024 in it, and nothing like 03/31/2024, has its days first.
    """
    shown = {next(iter(ways)) for date in dates if len(ways := _readings(date)) == 1}
    return shown.pop() if len(shown) == 1 else None


def read_time(written: str) -> tuple[dt.time, str]:
    """Return a time of day, and its zone if it states one. Raises DateError."""
    typed = re.sub(r"^(\d\d)[.]?(\d\d)[.]?(\d\d)$", r"\1:\2:\3", written.strip())
    typed = re.sub(r"^(\d\d?)[.h ]?(\d\d)(?!\d)", r"\1:\2", typed)
    with suppress(DateError):
        if (airing := read_airing(f"2000-01-01 {typed}")).time is not None:
            return airing.time, airing.zone
    raise DateError(f"“{written}” is not a time of day; write it as 18:30")


def read_zone(written: str) -> str:
    if name := _zone_names().get(written.strip().lower().replace(" ", "_")):
        return name
    if (offset := re.fullmatch(_OFFSET, written.strip(), re.I)) and int(offset[2]) <= 14:
        return f"{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
    raise DateError(f"“{written}” is not a time zone; write it as Europe/Tallinn or +02:00")


def spell_airing(date: dt.date | None, time: dt.time | None = None, zone: str = "") -> str:
    if not date:
        return ""
    day = f"{date.day} {date:%B %Y}"
    return day if time is None else f"{day}, {time:%H:%M} {zone or '(zone unknown)'}"


@lru_cache(10_000)
def _readings(written: str) -> dict[Order, Airing]:
    """The orders in which it is a date. Where the order does not matter, it is one in both."""
    text = re.sub(r"\b(?:de|del|kell|hb)\b", " ", written.strip()[:100])
    text = re.sub(r"(?<=[ T])(\d\d?)\.(\d\d)$", r"\1:\2", text)
    # To the parser, as to POSIX, "UTC+2" is two hours behind.
    text = re.sub(r"(?:UTC|GMT)(?=[+-]\d)", "", text)
    numbers = re.match(r"(?:[^\W\d]+,? )?(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d\d", text)
    readings = {}
    for order in ORDERS:
        airing = _parse(text, bool(numbers) and order == "day-first")
        # The parser swaps day and month by itself where the order asked for is impossible.
        place = 1 if order == "day-first" else 2
        if airing and (not numbers or airing.date.day == int(numbers[place])):
            readings[order] = airing
    return readings


def _parse(text: str, day_first: bool) -> Airing | None:
    zones = []

    def note_zone(name: str | None, offset: int | None) -> None:
        if offset is not None:
            hours, minutes = divmod(abs(offset) // 60, 60)
            zones.append(f"{'-+'[offset > 0]}{hours:02}:{minutes:02}" if offset else "UTC")
        elif name:
            zones.append(name)

    try:
        one, other = (
            _parser().parse(text, default, dayfirst=day_first, tzinfos=note_zone)
            for default in _DEFAULTS
        )
    except ValueError, ArithmeticError:
        return None
    if one.date() != other.date() or not FIRST_YEAR <= one.year <= LAST_YEAR:
        return None
    if one.year > dt.date.today().year and str(one.year) not in text:
        one = one.replace(year=one.year - 100)
    if one.hour != other.hour:
        return Airing(one.date())
    return Airing(one.date(), one.time().replace(microsecond=0), zones[0] if zones else "")


@cache
def _parser() -> parser.parser:
    from babel.dates import get_month_names

    class Names(parser.parserinfo):
        MONTHS = [
            (*english, *(
                get_month_names(width, locale=code)[month].rstrip(".")
                for code in MONTH_LANGUAGES
                for width in ("wide", "abbreviated")
            ))
            for month, english in enumerate(parser.parserinfo.MONTHS, 1)
        ]  # fmt: skip

    return parser.parser(Names())


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()} | {"z": "UTC"}
