import json
import re
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from django.core.management import CommandError

from bnsite.archive.models import Story
from bnsite.core.formats import timecode
from bnsite.management.base import SiteCommand, collection_named
from bnsite.search.hits import Hit
from bnsite.search.query_files import read_queries
from bnsite.search.results import MOST_SIMILAR, Results
from bnsite.search.scope import Scope, Search
from bnsite.search.syntax import LONGEST_QUERY, QueryError

MOST_RESULTS = 1000


class Command(SiteCommand):
    help = "Search the archive as the site does, but in every collection."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("query", nargs="*", metavar="QUERY")
        add("--queries", type=Path, metavar="FILE", help='lines of {"id", "text"}')
        add("--collection", metavar="NAME")
        add("--sort", choices=["newest", "oldest"], default="", help="default: by relevance")
        add("--sound-alikes", action="store_true", help="count sound-alike matches too")
        add("--limit", type=int, default=MOST_SIMILAR, metavar="N", help="default: %(default)s")
        add("--format", choices=["txt", "json", "trec"], default="txt")

    def handle(self, *, query: list[str], queries: Path | None, limit: int, **options: Any) -> None:
        if bool(query) == bool(queries):
            raise CommandError("Give either a query or --queries.")
        if not 0 < limit <= MOST_RESULTS or len(" ".join(query)) > LONGEST_QUERY:
            raise CommandError(
                f"The limits are {MOST_RESULTS} results and {LONGEST_QUERY} characters."
            )
        asked = {q.id: q.text for q in read_queries(queries)} if queries else {"1": " ".join(query)}
        name = options["collection"]
        base = Search(
            collection=name and collection_named(name).pk,
            sound_alikes=options["sound_alikes"],
            sort=options["sort"],
        )
        scope, write = Scope(None, patience=-1), WRITERS[options["format"]]
        refusals = []
        for number, typed in asked.items():
            try:
                results = Results(replace(base, q=typed), scope, max(limit, MOST_SIMILAR))
            except QueryError as error:
                refusals.append(f"Query {number}: {error}" if queries else str(error))
                continue
            hits = results.page(1, limit)
            hits += results.sound_alike + results.similar if len(hits) < limit else []
            self.stdout.write("".join(write(number, results, hits[:limit])), ending="")
        if refusals:
            raise CommandError("\n".join(refusals))


def _story_id(story: Story) -> str:
    return story.recording.source_id or f"{story.recording_id}@{story.start:.2f}"


def _as_trec(number: str, results: Results, hits: list[Hit]) -> Iterator[str]:
    def field(text: str) -> str:
        return re.sub(r"\s", lambda space: quote(space[0]), text)

    # Scorers sort by the score, and exact and similar stories are not scored on one scale.
    for rank, hit in enumerate(hits, 1):
        yield f"{field(number)} Q0 {field(_story_id(hit.story))} {rank} {1 / rank:.8f} bnsite\n"


def _as_json(number: str, results: Results, hits: list[Hit]) -> Iterator[str]:
    rows = [
        {
            "id": _story_id(hit.story),
            "title": hit.story.title,
            "date": hit.story.recording.date,
            "start": hit.snippets[0].start if hit.story.recording.has_times else None,
            "passage": hit.snippets[0].text,
            "exact": hit.match == "exact",
            "match": hit.match,
            "why": hit.reasons,
        }
        for hit in hits
    ]
    answer = {"id": number, "query": results.search.q, "total": results.total, "hits": rows}
    yield f"{json.dumps(answer, default=str)}\n"


def _as_text(number: str, results: Results, hits: list[Hit]) -> Iterator[str]:
    counted = "exact or sound-alike" if results.search.sound_alikes else "exact"
    yield f"{results.search.q}: {results.total:,} {counted}\n"
    for hit in hits:
        recording, passage = hit.story.recording, hit.snippets[0]
        place = recording.source_id or f"{recording.title} at {timecode(passage.start)}"
        about = [recording.collection.name, place, recording.channel, recording.aired]
        lines = [hit.story.title, " · ".join(filter(None, about)), passage.text]
        if hit.reasons:
            lines.append(f"{hit.match.capitalize()}: {'; '.join(hit.reasons)}")
        # An imported text could hold a terminal's control codes.
        yield (
            "\n" + "\n  ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines) + "\n"
        )


WRITERS = {"txt": _as_text, "json": _as_json, "trec": _as_trec}
