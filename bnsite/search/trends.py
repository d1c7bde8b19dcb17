"""How many stories matched each query in each period."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any, NamedTuple

from tantivy import Query

from bnsite.search.documents import PERIODS, SCHEMA
from bnsite.search.facets import EVERY
from bnsite.search.results import Results
from bnsite.search.scope import Scope, Search, between, filtered, without
from transcription.words import Seconds

MOST_QUERIES, MOST_CHANNELS = 5, 50
MOST_PERIODS, USUAL_PERIODS = 800, 130
DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}


class Cell(NamedTuple):
    stories: int = 0
    airtime: Seconds = 0


# By channel and first day.
Cells = dict[tuple[str, date], Cell]


@dataclass(frozen=True)
class Series:
    query: str
    # None where the channels are counted together; blank for recordings that name none.
    channel: str | None
    # One for each period, and None where the archive has nothing from it.
    stories: list[int | None]
    airtime_share: list[float | None]


@dataclass(frozen=True)
class Total:
    query: str
    stories: int
    undated: int
    # Stories that match only by sound, whether or not the search counts them.
    sound_alike: int
    # Among the closest, and not counted anywhere else.
    similar: int


@dataclass(frozen=True)
class Trend:
    period: str
    # The first and last day of each.
    periods: list[tuple[date, date]]
    series: list[Series]
    totals: list[Total]
    # Of the channels with the fewest stories, which have no series.
    channels_left_out: int

    @property
    def has_airtime(self) -> bool:
        return any(share is not None for one in self.series for share in one.airtime_share)


def trend(
    queries: Sequence[str], search: Search, scope: Scope, period: str, by_channel: bool
) -> Trend:
    """Count each query's stories, and their share of airtime, in each period.

    `period` may be blank. One that would give too many points is replaced by a longer one.
    """
    # A name or topic narrows the stories that count, but not the broadcasts that they are counted
    # among.
    recorded = filtered(
        between(None, None), *scope.filters(replace(search, name=(), speaker="", topic=""))
    )
    span = scope.aggregate(recorded, day={"stats": {"field": "day"}})["day"]
    period, periods = _periods(span, period, search)
    every = _channels(scope, recorded) if by_channel else [""]
    channels = sorted(every[:MOST_CHANNELS]) if periods else []
    left_out = Query.term_set_query(SCHEMA, "channel", every[MOST_CHANNELS:])
    base = _cells(scope, without(recorded, left_out), period, by_channel)
    series, totals = [], []
    for typed in queries:
        results = Results(replace(search, q=typed), scope)
        dated = filtered(results.query, between(None, None))
        cells = _cells(scope, without(dated, left_out), period, by_channel)
        apart = results.sound_alike_total, len(results.resembling)
        totals.append(Total(typed, results.total, results.total - scope.count(dated), *apart))
        for channel in channels:
            keys = [(channel, PERIODS[period](first)) for first, _ in periods]
            pairs = [(cells.get(key, Cell()), base.get(key)) for key in keys]
            stories = [matched.stories if whole else None for matched, whole in pairs]
            shares = [
                matched.airtime / whole.airtime if whole and whole.airtime else None
                for matched, whole in pairs
            ]
            series.append(Series(typed, channel if by_channel else None, stories, shares))
    return Trend(period, periods, series, totals, len(every[MOST_CHANNELS:]))


def _channels(scope: Scope, query: Query) -> list[str]:
    """Return the blank one if any story has it, and then the commonest first."""
    terms = {"terms": {"field": "channel", "size": EVERY, "missing": ""}}
    buckets = scope.aggregate(query, channels=terms)["channels"]["buckets"]
    return [b["key"] for b in sorted(buckets, key=lambda b: (bool(b["key"]), -b["doc_count"]))]


def _periods(
    span: dict[str, Any], asked: str, search: Search
) -> tuple[str, list[tuple[date, date]]]:
    if not span["count"]:
        return asked or "day", []
    first, last = date.fromordinal(int(span["min"])), date.fromordinal(int(span["max"]))
    most, shortest = (MOST_PERIODS, DAYS[asked]) if asked else (USUAL_PERIODS, 1)
    fitting = (
        n for n, days in DAYS.items() if days >= shortest and (last - first).days < most * days
    )
    period = next(fitting, "year")
    periods, start = [], PERIODS[period](first)
    while start <= last:
        following = PERIODS[period](start + timedelta(DAYS[period]))
        end = following - timedelta(1)
        periods.append((max(start, search.since or start), min(end, search.until or end)))
        start = following
    return period, periods


def _cells(scope: Scope, query: Query, period: str, by_channel: bool) -> Cells:
    over_time = {
        "terms": {"field": period, "size": 2 * MOST_PERIODS},
        "aggs": {"seconds": {"sum": {"field": "airtime"}}},
    }
    if by_channel:
        terms = {"field": "channel", "size": MOST_CHANNELS, "missing": ""}
        parts = {"terms": terms, "aggs": {"periods": over_time}}
        groups = scope.aggregate(query, channels=parts)["channels"]["buckets"]
    else:
        groups = [{"key": "", **scope.aggregate(query, periods=over_time)}]
    return {
        (group["key"], date.fromordinal(int(cell["key"]))): Cell(
            cell["doc_count"], cell["seconds"]["value"]
        )
        for group in groups
        for cell in group["periods"]["buckets"]
    }
