import json
from dataclasses import dataclass

from tantivy import Occur

from bnsite.archive.models import Recording, Story
from bnsite.search import index
from bnsite.search.queries import build_query, phrases_in
from bnsite.search.snippets import Snippet, find_snippets

PAGE = 20
# How long a search waits for the newest changes to be indexed.
PATIENCE = 0.5


@dataclass(frozen=True)
class Hit:
    story: Story
    snippets: list[Snippet]


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    total: int
    # No story had every word, so these have some.
    is_partial: bool


def search(typed: str, collection: int | None = None, page: int = 1) -> Results:
    index.catch_up(PATIENCE)
    searcher = index.searcher()
    spoken = Recording.objects.exclude(language="").values_list("language", flat=True).distinct()
    languages = list(spoken)
    for occur in (Occur.Must, Occur.Should):
        query = build_query(typed, languages, collection, occur)
        found = searcher.search(query, PAGE, count=True, offset=(page - 1) * PAGE)
        if total := found.count:  # type: ignore[attr-defined]
            break
    documents = {d["story"][0]: d for d in (searcher.doc(address) for _, address in found.hits)}
    stories = Story.objects.select_related("recording__collection").in_bulk(documents)
    hits = []
    for story in (stories[pk] for pk in documents if pk in stories):
        texts, starts = json.loads(documents[story.pk]["words"][0])
        language = story.recording.language
        hits.append(Hit(story, find_snippets(texts, starts, phrases_in(typed, language), language)))
    return Results(hits, total, is_partial=bool(total) and occur == Occur.Should)
