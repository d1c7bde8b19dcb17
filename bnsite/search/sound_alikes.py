"""What a query's plain words may have been misheard as, and the stories that have that."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

from tantivy import Query

from bnsite.search.analysis import analyse, plain_words
from bnsite.search.documents import SCHEMA, Content
from bnsite.search.matches import Match, matches_of
from bnsite.search.patterns import Run, Slot, separable
from bnsite.search.queries import Matcher
from bnsite.search.scope import Scope, all_of
from bnsite.search.syntax import Node, Texts, Words, positive_leaves
from bnsite.search.vocabulary import LONGEST, ORDINARY, entries_like, sounds_of
from transcription.languages import get_language

# Of typed words in one run, and of runs that one query looks up.
MOST_JOINED, MOST_RUNS = 4, 12
# An ordinary word was probably not misheard, so it stands only for what sounds just the same.
SAME_SOUND = 0.9
# A story scores more if the words are side by side in it, and less if its word is in many stories.
TOGETHER_BONUS, COMMON_COST = 0.25, 0.02
SHORTEST_HALF = 3


class Alike(NamedTuple):
    typed: Texts
    forms: Texts
    query: Query
    score: float


class SoundAlikes:
    def __init__(self, tree: Node, matcher: Matcher, scope: Scope) -> None:
        self._matcher, self._scope = matcher, scope
        leaves = (one for one in positive_leaves(tree) if isinstance(one, Words))
        runs = {run for leaf in leaves if leaf.field == "text" for run in self._runs(leaf.texts)}
        chosen = sorted(runs, key=lambda run: (min(self._frequencies(run)), len(run), run))[
            :MOST_RUNS
        ]
        self._alikes = {run: sorted(self._like(run), key=lambda a: -a.score) for run in chosen}

    def __bool__(self) -> bool:
        return any(self._alikes.values())

    def query(self, texts: Texts) -> Query:
        """Return a query for the stories that have each word, or what sounds like it."""
        clauses, at = [], 0
        for part in separable(texts, self._scope.languages):
            covering = [
                texts[first:end]
                for first in range(max(at - MOST_JOINED + 1, 0), at + 1)
                for end in range(at + len(part), min(first + MOST_JOINED, len(texts)) + 1)
            ]
            options = [Query.const_score_query(self._matcher.matching(Words(part)), 1)] + [
                Query.const_score_query(alike.query, alike.score)
                for run in covering
                for alike in self._alikes.get(run, ())
            ]
            clauses.append(Query.disjunction_max_query(options))
            at += len(part)
        return all_of(clauses)

    def found_in(self, story: Content, lacking: set[str]) -> Iterator[tuple[Texts, list[Match]]]:
        """Yield the typed runs that stand for the words that a story lacks, with their places."""
        every = (alike for own in self._alikes.values() for alike in own)
        lacking = set(lacking)
        for alike in sorted(every, key=lambda a: -a.score / _bonus(a.typed)):
            if lacking.intersection(alike.typed):
                run = Run(tuple(Slot("form", form) for form in alike.forms))
                if matches := matches_of(story.analysis, story.terms, [run]):
                    lacking.difference_update(alike.typed)
                    yield alike.typed, matches

    def _runs(self, texts: Texts) -> Iterator[Texts]:
        for first in range(len(texts)):
            for end in range(first + 1, min(first + MOST_JOINED, len(texts)) + 1):
                letters = "".join(plain_words(" ".join(run := texts[first:end])))
                is_plausible = (
                    len(texts) <= MOST_JOINED or max(self._frequencies(run), default=0) < ORDINARY
                )
                if letters.isalpha() and 2 < len(letters) <= LONGEST and is_plausible:
                    yield run

    def _like(self, typed: Texts) -> Iterator[Alike]:
        scope = self._scope
        least = SAME_SOUND if min(self._frequencies(typed)) > ORDINARY else 0
        analyses = {code: analyse(typed, code) for code in scope.languages}
        sounds = {s for code, own in analyses.items() for s in sounds_of(own.forms, own.bare, code)}
        typed_forms = {tuple(own.forms) for own in analyses.values()}
        for entry in (
            entry for sound in sorted(sounds) for entry in entries_like(sound, scope.searcher)
        ):
            if entry.similarity >= least:
                query = Query.term_query(SCHEMA, "vocabulary", entry.term, "basic")
                score = entry.similarity - COMMON_COST * log(entry.stories)
                yield Alike(typed, entry.forms, query, score * _bonus(typed))
        for forms in sorted({other for own in typed_forms for other in _respaced(own)}):
            if all(scope.searcher.doc_freq("text_forms", form) for form in forms):
                query = (
                    Query.phrase_query(SCHEMA, "text_forms", list(forms))
                    if len(forms) > 1
                    else Query.term_query(SCHEMA, "text_forms", forms[0], "basic")
                )
                yield Alike(typed, forms, query, _bonus(typed))

    def _frequencies(self, typed: Texts) -> list[float]:
        """How common each word is, in the language where it is commonest."""
        tables = [get_language(code).frequencies for code in self._scope.languages]
        words = plain_words(" ".join(typed))
        return [max((table.get(word, 0) for table in tables), default=0) for word in words]


def _respaced(forms: Texts) -> Iterator[Texts]:
    """Yield "rail way" for "railway", and the reverse."""
    if len(forms) > 1:
        yield ("".join(forms),)
    else:
        for word in forms:
            cuts = range(SHORTEST_HALF, len(word) - SHORTEST_HALF + 1)
            yield from ((word[:cut], word[cut:]) for cut in cuts)


def _bonus(typed: Texts) -> float:
    return 1 + TOGETHER_BONUS * (len(typed) - 1)
