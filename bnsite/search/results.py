"""A search's answer: the exact matches, and after them the similar stories."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import NamedTuple

from tantivy import FieldType, Occur, Query

from bnsite.archive.models import Story
from bnsite.search.documents import HIDDEN, LOW, SCHEMA, Content
from bnsite.search.matches import Match, exact_matches, patterns_of
from bnsite.search.queries import matching, ranked
from bnsite.search.reasons import Resemblance, resemblance
from bnsite.search.scope import Scope, Search, filtered, without
from bnsite.search.similar import candidates
from bnsite.search.snippets import Snippet, find_snippets
from bnsite.search.syntax import mentions_field, parse, positive_leaves, split_for_similar
from transcription.languages.base import bare_words

PAGE, LAST_PAGE = 20, 500
MOST_SIMILAR = 20
# More than any story scores.
DEMOTION = 1000


@dataclass(frozen=True)
class Hit:
    story: Story
    snippets: list[Snippet]
    # Why it is here. Empty for an exact match.
    reasons: list[str] = field(default_factory=list)

    @property
    def sought(self) -> str:
        """For a similar story: a query that finds, in it, the words that were marked."""
        marked = (text for snippet in self.snippets for text in snippet.marked)
        return " ".join(dict.fromkeys(bare_words(" ".join(marked)))) if self.reasons else ""


@dataclass(frozen=True)
class Newest:
    contents: list[Content]
    count: int
    latest: int


class Listing(NamedTuple):
    exact: list[Hit]
    # Only on the last page.
    similar: list[Hit]
    has_more: bool


class Results:
    """Each part is worked out when it is first asked for."""

    def __init__(self, search: Search, scope: Scope, most_similar: int = MOST_SIMILAR) -> None:
        self.search, self.scope, self.tree = search, scope, parse(search.q)
        self.filters = scope.filters(search)
        if (hidden := scope.standing(HIDDEN)) and not mentions_field(self.tree, "kind"):
            self.filters.append(without(Query.all_query(), hidden))
        self.query = filtered(matching(self.tree, scope), *self.filters)
        self._most_similar = most_similar
        self._patterns = cache(partial(patterns_of, self.tree))

    @cached_property
    def total(self) -> int:
        """Of exact matches."""
        return self.scope.count(self.query)

    def page(self, number: int = 1, size: int = PAGE) -> list[Hit]:
        return self.exact_hits(self.exact(size, (number - 1) * size))

    def listing(self, page: int, only_similar: bool) -> Listing:
        """Return a page's exact matches and, if it is the last page, the similar stories."""
        hits = [] if only_similar else self.page(page)
        has_more = not only_similar and page < LAST_PAGE and page * PAGE < self.total
        return Listing(hits, [] if has_more else self.similar, has_more)

    def exact_hits(self, contents: list[Content]) -> list[Hit]:
        return self.hits([(content, self.matches(content), []) for content in contents])

    def exact(self, limit: int, offset: int = 0) -> list[Content]:
        if order := self.search.sort or ("" if any(positive_leaves(self.tree)) else "newest"):
            found = self.scope.searcher.search(self.query, limit, True, order, offset)
        else:
            query = filtered(ranked(self.tree, self.scope), *self.filters)
            if low := self.scope.standing(LOW):
                below = Query.const_score_query(low, -DEMOTION)
                query = Query.boolean_query([(Occur.Must, query), (Occur.Should, below)])
            found = self.scope.searcher.search(query, limit, offset=offset)
        self.total = found.count  # type: ignore[attr-defined]
        return [self.scope.content(address) for _, address in found.hits]

    def newest(self, limit: int, after: int = 0) -> Newest:
        """Return the exact matches that were published after a moment, in microseconds."""
        later = Query.range_query(SCHEMA, "published", FieldType.Integer, after + 1, 2**62)
        found = self.scope.searcher.search(filtered(self.query, later), limit, True, "published")
        contents = [self.scope.content(address) for _, address in found.hits]
        latest = next((published for published, _ in found.hits), after)
        return Newest(contents, found.count, latest)  # type: ignore[attr-defined]

    @cached_property
    def can_resemble(self) -> bool:
        return bool(split_for_similar(self.tree).words)

    @cached_property
    def resembling(self) -> list[tuple[Content, Resemblance]]:
        required, texts = split_for_similar(self.tree)
        if not texts:
            return []
        allowed = without(filtered(matching(required, self.scope), *self.filters), self.query)
        found = []
        for candidate in candidates(texts, allowed, self.scope, self._most_similar):
            content = self.scope.content(candidate.address)
            why = resemblance(content, tuple(texts), candidate.cosine)
            # Some of the words are better than nothing, but not than a story with all of them.
            if why.is_strong or (why.matches and not self.total):
                found.append((content, why))
        return found

    @cached_property
    def similar(self) -> list[Hit]:
        found = [
            (content, sorted({*why.matches, *self.matches(content)}), why.reasons)
            for content, why in self.resembling
        ]
        return sorted(self.hits(found), key=lambda hit: not hit.story.is_news)

    def matches(self, content: Content) -> list[Match]:
        return exact_matches(content.analysis, self._patterns(*content.analysis.languages))

    def hits(self, found: Sequence[tuple[Content, list[Match], list[str]]]) -> list[Hit]:
        stories = self.scope.stories([content.story for content, _, _ in found])
        return [
            Hit(stories[content.story], find_snippets(content, matches), reasons)
            for content, matches, reasons in found
            if content.story in stories
        ]


def warm_up() -> None:
    """Load the dictionaries and the model now, so that the first search does not wait for them."""
    Results(Search("twenty lighthouses"), Scope(None, patience=-1)).similar  # noqa: B018
    # They stay for good, and the collector would stall a search each time that it walked them.
    gc.freeze()
