"""A search's answer: the exact matches, then the sound-alike ones, then the similar stories."""

import gc
from collections.abc import Collection
from functools import cached_property, partial
from typing import NamedTuple

from tantivy import Occur, Query

from bnsite.search.documents import HIDDEN, LOW, Content
from bnsite.search.hits import Hit, HitMaker
from bnsite.search.patterns import separable
from bnsite.search.queries import Matcher, boosts
from bnsite.search.questions import is_question
from bnsite.search.reasons import Resemblance, mishearing, resemblance
from bnsite.search.scope import Scope, Search, among, filtered, without
from bnsite.search.similar import candidates
from bnsite.search.sound_alikes import CLOSE, LOOSE, SoundAlikes
from bnsite.search.syntax import mentions_field, parse, positive_leaves, split_for_similar

PAGE, LAST_PAGE = 20, 500
MOST_SIMILAR = 20
# More than any story scores.
DEMOTION = 1000


class Listing(NamedTuple):
    counted: list[Hit]
    # These two are only on the last page.
    sound_alike: list[Hit]
    similar: list[Hit]
    has_more: bool


class Results:
    """Each part is worked out when first asked for. Raises QueryError or IndexBeingBuiltError."""

    def __init__(self, search: Search, scope: Scope, most_similar: int = MOST_SIMILAR) -> None:
        scope.check_built()
        self.search, self.scope, self._most_similar = search, scope, most_similar
        self.tree = parse(search.q, partial(separable, languages=scope.languages))
        self.filters = scope.filters(search)
        if (hidden := scope.standing(HIDDEN)) and not mentions_field(self.tree, "kind"):
            self.filters.append(without(Query.all_query(), hidden))
        self._matcher = Matcher(self.tree, scope, self.filters)
        self._exact = filtered(self._matcher.matching(self.tree), *self.filters)
        self._required, words = split_for_similar(self.tree)
        self._words = tuple(words)
        # For the stories that count as matches.
        self.query = self._widened if search.sound_alikes else self._exact
        self._hits = HitMaker(self.tree, scope)

    @cached_property
    def total(self) -> int:
        return self.scope.count(self.query)

    @cached_property
    def sound_alike_total(self) -> int:
        """Of the stories that match only by sound, whether or not they are counted."""
        return self.scope.count(self._only_by_sound)

    @property
    def uncounted_total(self) -> int:
        """Of the sound-alike matches that `total` leaves out."""
        return 0 if self.search.sound_alikes else self.sound_alike_total

    @property
    def can_resemble(self) -> bool:
        return bool(self._words)

    @cached_property
    def is_question(self) -> bool:
        return is_question(self._words, self.scope.languages)

    def listing(self, page: int, only_similar: bool, first: Collection[int] = ()) -> Listing:
        """Return a page's matches and, if it is the last page, the stories that are not counted."""
        hits = [] if only_similar else self.page(page, first=first)
        if not only_similar and page < LAST_PAGE and page * PAGE < self.total:
            return Listing(hits, [], [], has_more=True)
        return Listing(hits, self.sound_alike, self.similar, has_more=False)

    def page(self, number: int = 1, size: int = PAGE, first: Collection[int] = ()) -> list[Hit]:
        """Return a page of the matches. The stories whose ids are `first` come before the rest."""
        return self.hits(self.matches(size, (number - 1) * size, first))

    def matches(self, limit: int, offset: int = 0, first: Collection[int] = ()) -> list[Content]:
        parts = [self.query]
        if not self._order:
            parts = [_preferring(self._exact, boosts(self.tree, self.scope))]
            parts += [self._only_by_sound] if self.search.sound_alikes else []
        if first:
            ahead = among("story", first)
            parts = [pick(part, ahead) for pick in (filtered, without) for part in parts]
        found: list[Content] = []
        self.total = 0
        for part in parts:
            own, count = self._top(part, limit - len(found), max(offset - self.total, 0))
            found += own
            self.total += count
        return found

    def hits(self, matches: list[Content]) -> list[Hit]:
        """Return the hits of these counted stories."""
        by_sound: Collection[int] = ()
        if self.search.sound_alikes:
            own = among("story", (content.story for content in matches))
            by_sound = self.scope.best(without(own, self._exact), len(matches))
        return self._hits(
            self._misheard(one) if one.story in by_sound else (one, "exact", Resemblance())
            for one in matches
        )

    @cached_property
    def sound_alike(self) -> list[Hit]:
        """The first of the sound-alike matches, unless they are counted with the others."""
        return self.uncounted_sound_alikes(self._most_similar)

    def uncounted_sound_alikes(self, limit: int) -> list[Hit]:
        if self.search.sound_alikes:
            return []
        found, self.sound_alike_total = self._top(self._only_by_sound, limit)
        return self._hits(map(self._misheard, found))

    @cached_property
    def resembling(self) -> list[tuple[Content, Resemblance]]:
        if not self._words:
            return []
        required = filtered(self._matcher.matching(self._required), *self.filters)
        allowed, found = without(required, self._widened), []
        if not self.is_question:
            loose = without(self._with_sound_alikes(LOOSE), self._widened)
            best = self.scope.best(loose, self._most_similar // 2)
            contents = (self.scope.content(address) for _, address in best.values())
            found = [(one, mishearing(one, self._words, self._alikes)) for one in contents]
            allowed = without(allowed, among("story", best))
        for one in candidates(list(self._words), allowed, self.scope, self._most_similar):
            why = resemblance(one.content, self._words, one.cosine)
            # Some of the words are better than nothing, but not than a story with all of them.
            if why.is_strong or (why.matches and (self.is_question or not self.total)):
                found.append((one.content, why))
        return found[: self._most_similar]

    @cached_property
    def similar(self) -> list[Hit]:
        hits = self._hits((content, "similar", why) for content, why in self.resembling)
        if self.search.sort:
            ids = self.scope.ordered([hit.story.pk for hit in hits], self.search.sort)
            return sorted(hits, key=lambda hit: ids.index(hit.story.pk))
        if not self.is_question:
            hits.sort(key=lambda hit: not hit.why.was_misheard)
        return sorted(hits, key=lambda hit: not hit.story.is_news)

    @cached_property
    def _alikes(self) -> SoundAlikes:
        return SoundAlikes(self.tree, self._matcher, self.scope)

    @cached_property
    def _widened(self) -> Query:
        return self._with_sound_alikes(CLOSE)

    @cached_property
    def _only_by_sound(self) -> Query:
        is_wider = self._widened is not self._exact
        return without(self._widened, self._exact) if is_wider else Query.empty_query()

    def _with_sound_alikes(self, least: float) -> Query:
        if not self._alikes.has_any(least):
            return self._exact
        widening = partial(self._alikes.query, least=least)
        return filtered(self._matcher.matching(self.tree, widening), *self.filters)

    @property
    def _order(self) -> str:
        return self.search.sort or ("" if any(positive_leaves(self.tree)) else "newest")

    def _top(self, query: Query, limit: int, offset: int = 0) -> tuple[list[Content], int]:
        """Return some of a query's stories in the search's order, and how many it has."""
        if not self._order and (low := self.scope.standing(LOW)):
            query = _preferring(query, Query.const_score_query(low, -DEMOTION))
        found = self.scope.searcher.search(query, max(limit, 1), True, self._order or None, offset)
        contents = [self.scope.content(address) for _, address in found.hits[:limit]]
        return contents, found.count  # type: ignore[attr-defined]

    def _misheard(self, content: Content) -> tuple[Content, str, Resemblance]:
        return content, "sound-alike", mishearing(content, self._words, self._alikes)


def _preferring(query: Query, score: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query), (Occur.Should, score)])


def warm_up() -> None:
    """Load the dictionaries and the model now, so that the first search does not wait for them."""
    Results(Search("twenty lighthouses"), Scope(None, patience=-1)).similar  # noqa: B018
    # They stay for good, and the collector would stall a search each time that it walked them.
    gc.freeze()
