"""A search, and the part of the index that it may look at."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from tantivy import DocAddress, FieldType, Occur, Query

from bnsite.accounts.roles import Person
from bnsite.archive.models import Collection, Story
from bnsite.search import index
from bnsite.search.documents import SCHEMA, Content
from segmentation.kinds import Kind

# How long a search waits for the newest changes to be indexed.
PATIENCE = 0.5
SINGLE_LABELS = ("channel", "programme", "language", "speaker", "topic")


class IndexBeingBuiltError(Exception):
    """It is, after an upgrade or damage. The message is for the user."""


@dataclass(frozen=True)
class Search:
    q: str = ""
    collection: int | None = None
    channel: str = ""
    no_channel: bool = False
    programme: str = ""
    language: str = ""
    name: tuple[str, ...] = ()
    speaker: str = ""
    topic: str = ""
    since: date | None = None
    until: date | None = None
    # Whether the stories that have what sounds like the words count as matches too.
    sound_alikes: bool = False
    # "newest", "oldest" or "published". Blank for relevance.
    sort: str = ""


class Scope:
    """One moment's index, as one person may see it. Without a person, as the server's owner may."""

    def __init__(self, user: Person | None, patience: float = PATIENCE) -> None:
        index.catch_up(patience)
        self.searcher = index.searcher()
        visible = Collection.objects.visible_to(user) if user else Collection.objects.all()
        self.collections: dict[int, str] = dict(visible.values_list("pk", "name"))

    @cached_property
    def languages(self) -> list[str]:
        return sorted(code for code, _ in self.searcher.terms_with_prefix("language", ""))

    def check_built(self) -> None:
        """Raises IndexBeingBuiltError, since an index that is still empty would count nothing."""
        if not self.searcher.num_docs and not index.is_built() and Story.objects.exists():
            raise IndexBeingBuiltError(
                "The search index is being built again. Try again in a few minutes."
            )

    def stories(self, ids: Iterable[int]) -> dict[int, Story]:
        """Load those of these stories that the user may see, by id.

        The index may be a moment behind, so the database has the last word on who sees what.
        """
        whole = Story.objects.select_related("recording__collection")
        # Not a filter: given many ids, SQLite would go through every story of the collections.
        return {
            pk: story
            for pk, story in whole.defer("recording__collection__glossary").in_bulk(ids).items()
            if story.recording.collection_id in self.collections and not story.recording.removed
        }

    def filters(self, search: Search) -> list[Query]:
        ids = [pk for pk in self.collections if search.collection in (None, pk)]
        in_reach = sum(self.searcher.doc_freq("collection", pk) for pk in ids)
        # Skipped where it would exclude nothing. Both counts include deleted documents.
        everything = sum(self.searcher.doc_freq("kind", kind) for kind in Kind)
        labels = [(field, getattr(search, field)) for field in SINGLE_LABELS]
        labels += [("name", name) for name in search.name]
        return [
            *([among("collection", ids)] if in_reach < everything else []),
            *(Query.term_query(SCHEMA, field, value, "basic") for field, value in labels if value),
            *([without(Query.all_query(), Query.exists_query("channel"))] * search.no_channel),
            *([between(search.since, search.until)] if search.since or search.until else []),
        ]

    def standing(self, standing: str) -> Query | None:
        """Return a query for the LOW or the HIDDEN stories, or None if there are none."""
        is_used = self.searcher.doc_freq("standing", standing)
        return Query.term_query(SCHEMA, "standing", standing, "basic") if is_used else None

    def count(self, query: Query) -> int:
        return int(self.searcher.search(unscored(query), 1).count)  # type: ignore[attr-defined]

    def aggregate(self, query: Query, **parts: dict[str, Any]) -> dict[str, Any]:
        return self.searcher.aggregate(query, parts)

    def best(self, query: Query, limit: int) -> dict[int, tuple[float, DocAddress]]:
        """Return the score and the address of each of a query's top stories, by story id."""
        hits = self.searcher.search(query, max(limit, 1), count=False).hits
        ids: list[Any] = self.searcher.fast_field_values("story", [address for _, address in hits])
        return dict(zip(ids, hits, strict=True))

    def ordered(self, stories: list[int], order: str) -> list[int]:
        hits = self.searcher.search(among("story", stories), len(stories) + 1, False, order).hits
        ids: list[Any] = self.searcher.fast_field_values("story", [address for _, address in hits])
        return ids

    def content(self, address: DocAddress) -> Content:
        return Content.of(self.searcher.doc(address))

    def contents(self, stories: list[int]) -> list[Content]:
        found = self.best(among("story", stories), len(stories))
        return [self.content(found[story][1]) for story in stories]


def filtered(query: Query, *filters: Query) -> Query:
    """Narrow a query by filters, which do not change its scores."""
    clauses = [(Occur.Must, query), *((Occur.Must, unscored(one)) for one in filters)]
    return Query.boolean_query(clauses) if filters else query


def any_of(queries: Iterable[Query]) -> Query:
    own = list(queries)
    return own[0] if len(own) == 1 else Query.boolean_query([(Occur.Should, one) for one in own])


def all_of(queries: Iterable[Query]) -> Query:
    own = list(queries)
    return own[0] if len(own) == 1 else Query.boolean_query([(Occur.Must, one) for one in own])


def without(query: Query, unwanted: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, unwanted)])


def unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0)


def among(field: str, values: Iterable[int]) -> Query:
    return Query.term_set_query(SCHEMA, field, list(values))


def between(since: date | None, until: date | None) -> Query:
    first, last = (since or date.min).toordinal(), (until or date.max).toordinal()
    return Query.range_query(SCHEMA, "day", FieldType.Integer, first, last)
