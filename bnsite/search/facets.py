"""How the exact matches divide by date and by each label."""

import calendar
from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any

from tantivy import Query

from bnsite.core.dates import spell_airing
from bnsite.search.documents import SCHEMA
from bnsite.search.results import Results
from bnsite.search.scope import Scope, Search, filtered
from transcription.languages.names import language_name

TITLES = {
    "collection": "Collection",
    "channel": "Channel",
    "programme": "Programme",
    "language": "Language",
    "topic": "Topic",
    "speaker": "Speaker",
    "name": "Names",
}
# The page lists this many of each at first. An archive has more people than anyone could read.
USUAL_VALUES, MOST_SPEAKERS, MOST_VALUES = 8, 25, 200
EVERY = 10_000


@dataclass(frozen=True)
class Value:
    label: str
    count: int
    # The parameters that narrow a search to it.
    filter: dict[str, str]


def facets(results: Results) -> dict[str, list[Value]]:
    parts = {field: _terms(field, MOST_VALUES) for field in TITLES} | {
        "month": _terms("month", EVERY),
        "speaker": _terms("speaker", MOST_SPEAKERS, segment_size=10 * MOST_VALUES),
        "name": _terms("name", USUAL_VALUES + len(results.search.name)),
    }
    found = results.scope.aggregate(results.query, **parts)
    values = {"Date": _dates(results, found["month"]["buckets"])}
    for field, title in TITLES.items():
        counts = _exact_counts(results, field, found[field])
        values[title] = [
            Value(_label(results, field, key), counts[key], {field: str(key)})
            for key in sorted(counts, key=lambda key: (-counts[key], key))
        ]
    return {title: own for title, own in values.items() if own}


def filter_labels(search: Search, scope: Scope) -> list[tuple[str, str]]:
    """Return the parameter and the label of each filter that is on."""
    labels = {
        "collection": search.collection is not None
        and scope.collections.get(search.collection, "Unknown collection"),
        "channel": search.channel,
        "no_channel": search.no_channel and "No channel",
        "programme": search.programme,
        "speaker": search.speaker,
        "topic": search.topic,
        "language": search.language and language_name(search.language),
        "since": search.since and f"From {spell_airing(search.since)}",
        "until": search.until and f"To {spell_airing(search.until)}",
    }
    on = [(key, label) for key, label in labels.items() if label]
    return on + [("name", name) for name in search.name]


def _terms(field: str, size: int, **options: int) -> dict[str, Any]:
    return {"terms": {"field": field, "size": size, **options}}


def _exact_counts(results: Results, field: str, found: dict[str, Any]) -> dict[Any, int]:
    """Each segment of the index reports only its own commonest, so a sum can fall short."""
    counts = {bucket["key"]: bucket["doc_count"] for bucket in found["buckets"]}
    if not found.get("doc_count_error_upper_bound") or field == "collection":
        return counts
    terms = {key: Query.term_query(SCHEMA, field, key, "basic") for key in counts}
    return {key: results.scope.count(filtered(results.query, term)) for key, term in terms.items()}


def _label(results: Results, field: str, key: Any) -> str:
    if field == "collection":
        return results.scope.collections.get(key, "")
    return language_name(key) if field == "language" else str(key)


def _dates(results: Results, buckets: list[dict[str, Any]]) -> list[Value]:
    """Years, the months of one year, or the days of one month. The newest first."""

    def counted(own: list[dict[str, Any]]) -> list[tuple[date, int]]:
        return sorted(
            ((date.fromordinal(int(b["key"])), b["doc_count"]) for b in own), reverse=True
        )

    def value(label: str, count: int, since: date, until: date) -> Value:
        return Value(label, count, {"since": str(since), "until": str(until)})

    def clipped(label: str, count: int, since: date, until: date) -> Value:
        search = results.search
        return value(
            label, count, max(since, search.since or since), min(until, search.until or until)
        )

    months = counted(buckets)
    years: Counter[int] = Counter()
    for month, count in months:
        years[month.year] += count
    if len(years) > 1:
        return [clipped(str(y), n, date(y, 1, 1), date(y, 12, 31)) for y, n in years.items()]
    if len(months) != 1:
        return [
            clipped(f"{m:%B %Y}", n, m, m.replace(day=calendar.monthrange(m.year, m.month)[1]))
            for m, n in months
        ]
    days = results.scope.aggregate(results.query, day=_terms("day", EVERY))["day"]["buckets"]
    return [value(spell_airing(day), count, day, day) for day, count in counted(days)]
