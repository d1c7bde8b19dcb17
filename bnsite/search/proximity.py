"""The stories in which a pattern occurs: by the index where it is exact, or by reading them."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from math import prod

import numpy as np
from tantivy import DocAddress, Query

from bnsite.search import effort
from bnsite.search.documents import SCHEMA
from bnsite.search.patterns import Bag, Chain, Choice, Pattern, Run, Slot, slots_in
from bnsite.search.positions import BREAK, Terms
from bnsite.search.scope import Scope, all_of, among, any_of, filtered, unscored

# A pattern that comes to more phrases than this is quicker to find by reading.
MOST_PHRASES = 100
BYTES_AT_ONCE = 1_000_000
# A field, and terms that stand side by side in it.
Phrase = tuple[str, tuple[str, ...]]


class Finder:
    """Makes the queries of one search, which share a limit on their work."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._effort = scope, effort.Effort()
        self._starting = cache(self._starting_with)

    def query(self, pattern: Pattern, field: str, narrowing: list[Query]) -> Query:
        """Return a query for a pattern. It is right among the stories that `narrowing` allows."""
        if not slots_in(pattern):
            return Query.empty_query()
        match pattern:
            case Run((slot,)):
                return self._slot(slot, field)
            case Run() if (phrases := self._phrases(pattern, field)) is not None:
                return any_of(self._phrase(*phrase) for phrase in phrases)
            case Chain() | Bag() if (query := self._pairs(pattern, field)) is not None:
                return query
        candidates = self._having_words(pattern, field)
        found = self._read(pattern, field, filtered(candidates, *narrowing))
        return filtered(candidates, among("story", found))

    def _slot(self, slot: Slot, field: str) -> Query:
        if slot.kind != "prefix":
            return Query.term_query(SCHEMA, _field_of(slot, field), slot.text, "freq")
        if not slot.text:
            return unscored(Query.all_query())
        queries = []
        for own in (f"{field}_forms", f"{field}_spellings"):
            if terms := self._starting(own, slot.text):
                postings = sum(terms.values())
                self._effort.spend(
                    effort.PREFIX_TERM * len(terms) + effort.PREFIX_POSTING * postings
                )
                queries.append(Query.regex_query(SCHEMA, own, f"{slot.text}.*"))
        return any_of(queries)

    def _starting_with(self, field: str, prefix: str) -> dict[str, int]:
        terms = dict(self._scope.searcher.terms_with_prefix(field, prefix))
        self._effort.spend(len(terms))
        return terms

    def _phrase(self, field: str, terms: tuple[str, ...], slop: int = 0) -> Query:
        rarest = min(self._scope.searcher.doc_freq(field, term) for term in terms)
        self._effort.spend(effort.PHRASE_POSTING * rarest * len(terms))
        return Query.phrase_query(SCHEMA, field, list(terms), slop)

    def _phrases(self, pattern: Pattern, field: str) -> list[Phrase] | None:
        """Return the plain phrases that a pattern comes to, if they are few."""
        if isinstance(pattern, Choice):
            own = [self._phrases(option, field) for option in pattern.options]
            return None if None in own else [phrase for one in own for phrase in one or ()]
        if not isinstance(pattern, Run):
            return None
        fields = {_field_of(slot, field) for slot in pattern.slots}
        prefixes = [slot.text for slot in pattern.slots if slot.kind == "prefix"]
        # Other spellings have no positions in the index.
        if len(fields) != 1 or any(
            not prefix or self._starting(f"{field}_spellings", prefix) for prefix in prefixes
        ):
            return None
        (own_field,) = fields
        choices = [
            list(self._starting(own_field, text)) if kind == "prefix" else [text]
            for kind, text in pattern.slots
        ]
        if prod(map(len, choices)) > MOST_PHRASES:
            return None
        return [(own_field, terms) for terms in product(*choices)]

    def _pairs(self, pattern: Chain | Bag, field: str) -> Query | None:
        """Return a query for two single terms near each other, if the pattern comes to that."""
        if isinstance(pattern, Bag):
            pattern = Chain(tuple(Run((slot,)) for slot in pattern.slots), (pattern.reach,))
        sides = [self._phrases(side, field) for side in pattern.sides[:3]]
        if len(sides) != 2 or sides[0] is None or sides[1] is None:
            return None
        if len(sides[0]) * len(sides[1]) > MOST_PHRASES / 2:
            return None
        pairs = list(product(sides[0], sides[1]))
        # To Tantivy, a term is near itself.
        if any(a[0] != b[0] or len(a[1] + b[1]) != 2 or a == b for a, b in pairs):
            return None
        return any_of(
            self._phrase(own, terms, pattern.reaches[0])
            for (own, first), (_, second) in pairs
            for terms in (first + second, second + first)
        )

    def _having_words(self, pattern: Pattern, field: str) -> Query:
        """Return a query for the stories that have the pattern's words somewhere."""
        match pattern:
            case Choice(options):
                return any_of(self._having_words(one, field) for one in dict.fromkeys(options))
            case Chain(sides):
                return all_of(self._having_words(side, field) for side in dict.fromkeys(sides))
            case Run((_, _, *_)) if (phrases := self._phrases(pattern, field)) is not None:
                return any_of(self._phrase(*phrase) for phrase in phrases)
        return all_of(self._slot(slot, field) for slot in dict.fromkeys(pattern.slots))

    def _read(self, pattern: Pattern, field: str, candidates: Query) -> list[int]:
        count, slots = self._scope.count(candidates), slots_in(pattern)
        self._effort.spend(effort.STORY_READ * count)
        addresses = {s: at for s, (_, at) in self._scope.best(unscored(candidates), count).items()}
        found: list[int] = []
        for batch in self._batches(addresses, field):
            packed = BREAK.join(batch.values())
            searched = effort.BYTE_READ + effort.BYTE_SEARCHED * len(set(slots))
            self._effort.spend(searched * len(packed))
            terms = Terms(packed)
            for slot in slots:
                self._effort.spend(effort.OCCURRENCE * len(terms.find(Run((slot,))).firsts))
            ends = np.cumsum([len(own) + len(BREAK) for own in batch.values()])
            owners = np.searchsorted(ends, terms.offsets_of(terms.find(pattern).firsts), "right")
            found += np.array(list(batch))[np.unique(owners)].tolist()
        return found

    def _batches(self, addresses: dict[int, DocAddress], field: str) -> Iterator[dict[int, bytes]]:
        batch, size = dict[int, bytes](), 0
        for story, address in addresses.items():
            batch[story] = self._scope.searcher.doc(address).get_first(f"{field}_packed") or b""
            if (size := size + len(batch[story])) > BYTES_AT_ONCE:
                yield batch
                batch, size = {}, 0
        if batch:
            yield batch


def _field_of(slot: Slot, field: str) -> str:
    return field if slot.kind == "stem" else f"{field}_forms"
