"""Results and trends as the rows of a spreadsheet."""

from collections.abc import Iterator

from django.core.exceptions import BadRequest

from bnsite.core.formats import timecode
from bnsite.search.results import Results
from bnsite.search.trends import Trend

MOST_ROWS = 10_000
COLUMNS = (
    "match why headline date time zone channel programme collection recording at passage "
    "link kind topic language"
)
Rows = Iterator[list[object]]


def result_rows(results: Results, site: str, only_similar: bool) -> Rows:
    """Yield a row for each story that is counted or, if asked, for those that are listed apart."""
    count = results.uncounted_total if only_similar else results.total
    if count > MOST_ROWS:
        raise BadRequest(
            f"{count:,} stories match, and an export holds {MOST_ROWS:,}. Narrow the dates."
        )
    yield [*COLUMNS.split()]
    if only_similar:
        hits = results.uncounted_sound_alikes(count) + results.similar
    else:
        hits = results.page(1, count)
    for hit in hits:
        recording, passage = hit.story.recording, hit.snippets[0]
        yield [
            hit.match,
            "; ".join(hit.reasons),
            hit.story.title,
            recording.date,
            recording.time,
            recording.zone,
            recording.channel,
            recording.programme,
            recording.collection.name,
            recording.source_id or recording.title,
            timecode(passage.start) if recording.has_times else "",
            passage.text,
            f"{site}{recording.get_absolute_url()}?t={passage.start:.3f}",
            hit.story.kind,
            hit.story.topic,
            passage.language,
        ]


def trend_rows(trend: Trend) -> Rows:
    yield ["query", "channel", "from", "to", "stories", "share of airtime"]
    for series in trend.series:
        for days, *values in zip(trend.periods, series.stories, series.airtime_share, strict=True):
            yield [series.query, series.channel, *days, *values]
