"""What a query's plain words may have been misheard as, and the stories that have that."""

from collections.abc import Iterator
from itertools import product
from math import log, log10
from typing import NamedTuple

from tantivy import Query

from bnsite.search.analysis import Analysis, analyse, plain_words
from bnsite.search.documents import SCHEMA, Content
from bnsite.search.matches import Match, matches_of
from bnsite.search.patterns import Run, Slot, separable
from bnsite.search.queries import Matcher
from bnsite.search.scope import Scope, all_of
from bnsite.search.syntax import Node, Texts, Words, positive_leaves
from bnsite.search.vocabulary import LONGEST, ORDINARY, entries_like, similarity_of, sounds_of
from transcription.languages import get_language
from transcription.languages.base import COMMON

# Of typed words in one run, of runs that a query looks up, and of the sound-alikes of each.
MOST_JOINED, MOST_RUNS, MOST_ALIKE = 4, 12, 40
# Of each half of a hyphenated name.
MOST_OF_HALF = 5
# The closeness at which a sound-alike can be counted, and at which it is only listed as similar.
CLOSE, LOOSE = 0.68, 0.5
# A recogniser seldom mishears a word that it knows, and seldom writes one by mistake. So each
# tenfold frequency above UNKNOWN, on either side, takes this from the similarity.
UNKNOWN, FREQUENCY_COST = 1e-7, 0.045
# A story ranks higher if the words are side by side in it, and lower if many have its word.
TOGETHER_BONUS, COMMON_COST = 0.25, 0.08
# What a word in common adds to the similarity of the others.
SHARED_BONUS = 0.25
# What the word itself scores. Tantivy's best-of takes no score below zero.
EXACT = 2
SHORTEST = 3


class Alike(NamedTuple):
    typed: Texts
    forms: Texts
    query: Query
    closeness: float
    stories: int

    @property
    def score(self) -> float:
        together = TOGETHER_BONUS * (len(self.typed) - 1)
        return EXACT - 1 + self.closeness * (1 + together) - COMMON_COST * log(self.stories)


class SoundAlikes:
    def __init__(self, tree: Node, matcher: Matcher, scope: Scope) -> None:
        self._matcher, self._scope = matcher, scope
        leaves = (one for one in positive_leaves(tree) if isinstance(one, Words))
        runs = {run for leaf in leaves if leaf.field == "text" for run in self._runs(leaf.texts)}
        chosen = sorted(runs, key=lambda run: (self._cost(run), len(run), run))[:MOST_RUNS]
        self._alikes = {run: self._like(run) for run in chosen}

    def has_any(self, least: float) -> bool:
        return any(own[0].closeness >= least for own in self._alikes.values() if own)

    def query(self, texts: Texts, least: float) -> Query:
        """Return a query for the stories that have each word, or what sounds this close to it."""
        clauses, at = [], 0
        for part in separable(texts, self._scope.languages):
            covering = (
                texts[first:end]
                for first in range(max(at - MOST_JOINED + 1, 0), at + 1)
                for end in range(at + len(part), min(first + MOST_JOINED, len(texts)) + 1)
            )
            options = [Query.const_score_query(self._matcher.matching(Words(part)), EXACT)] + [
                Query.const_score_query(alike.query, alike.score)
                for run in covering
                for alike in self._alikes.get(run, ())
                if alike.closeness >= least
            ]
            clauses.append(Query.disjunction_max_query(options))
            at += len(part)
        return all_of(clauses)

    def found_in(self, story: Content, lacking: set[str]) -> Iterator[tuple[Texts, list[Match]]]:
        """Yield the typed runs that stand for the words that a story lacks, with their places."""
        forms = set(story.analysis.forms)
        every = (one for own in self._alikes.values() for one in own if forms.issuperset(one.forms))
        lacking = set(lacking)
        for alike in sorted(every, key=lambda one: (one.closeness < CLOSE, -one.score)):
            if lacking.intersection(alike.typed):
                run = Run(tuple(Slot("form", form) for form in alike.forms))
                if matches := matches_of(story.analysis, story.terms, [run]):
                    lacking.difference_update(alike.typed)
                    yield alike.typed, matches

    def _runs(self, texts: Texts) -> Iterator[Texts]:
        """Yield the runs of words that may be a name. In a sentence, no ordinary word is one."""
        is_name = [len(texts) <= MOST_JOINED or self._frequency((t,)) < ORDINARY for t in texts]
        for first in range(len(texts)):
            for end in range(first + 1, min(first + MOST_JOINED, len(texts)) + 1):
                letters = "".join(plain_words(" ".join(texts[first:end])))
                is_a_word = letters.isalpha() and SHORTEST <= len(letters) <= LONGEST
                if is_a_word and all(is_name[first:end]):
                    yield texts[first:end]

    def _like(self, typed: Texts) -> list[Alike]:
        """Return a run's sound-alikes, the closest first."""
        found = [*self._in_vocabulary(typed), *self._spaced_otherwise(typed), *self._halved(typed)]
        closest: dict[Texts, Alike] = {}
        for alike in sorted(found, key=lambda one: (-one.closeness, one.forms)):
            closest.setdefault(alike.forms, alike)
        return list(closest.values())[:MOST_ALIKE]

    def _in_vocabulary(self, typed: Texts) -> Iterator[Alike]:
        # Everyday words are heard right, and only a rare one has several ways to be said.
        if (frequency := self._frequency(typed)) > ORDINARY:
            return
        cost, ways = self._cost(typed), 1 if frequency > COMMON else None
        sounds = {
            sound: own
            for own in (analyse(typed, code) for code in self._scope.languages)
            for sound in sounds_of(own.forms, own.bare, own.language)[:ways]
        }
        for sound, own in sounds.items():
            for entry in entries_like(sound, self._scope.searcher, LOOSE + cost):
                similarity = min(entry.similarity, _of_the_rest(own, entry.forms))
                if (closeness := similarity - cost - self._cost(entry.forms)) >= LOOSE:
                    query = Query.term_query(SCHEMA, "vocabulary", entry.term, "basic")
                    yield Alike(typed, entry.forms, query, closeness, entry.stories)

    def _spaced_otherwise(self, typed: Texts) -> Iterator[Alike]:
        """Yield "rail way" for "railway", and the reverse."""
        words, searcher = plain_words(" ".join(typed)), self._scope.searcher
        whole = "".join(words)
        if len(words) > 1 and (count := searcher.doc_freq("text_forms", whole)):
            query = Query.term_query(SCHEMA, "text_forms", whole, "basic")
            yield Alike(typed, (whole,), query, 1, count)
        for cut in range(SHORTEST, len(whole) - SHORTEST + 1) if len(words) == 1 else ():
            halves = whole[:cut], whole[cut:]
            if all(searcher.doc_freq("text_forms", half) for half in halves):
                query = Query.phrase_query(SCHEMA, "text_forms", list(halves))
                yield Alike(typed, halves, query, 1, 1)

    def _halved(self, typed: Texts) -> Iterator[Alike]:
        """Yield "Gourno Caribach" for "Nagorno-Karabakh", whose halves are misheard one by one."""
        halves = plain_words(" ".join(typed))
        if len(typed) > 1 or len(halves) != 2:
            return
        for (first, one), (second, other) in product(*map(self._ways_of, halves)):
            query = Query.phrase_query(SCHEMA, "text_forms", [*first, *second])
            if [*first, *second] != halves and (count := self._scope.count(query)):
                yield Alike(typed, first + second, query, min(one, other), count)

    def _ways_of(self, word: str) -> list[tuple[Texts, float]]:
        """Return a word and its closest sound-alikes, each with its closeness."""
        alikes = self._like((word,))[:MOST_OF_HALF] if len(word) >= SHORTEST else []
        return [((word,), 1), *((alike.forms, alike.closeness) for alike in alikes)]

    def _cost(self, texts: Texts) -> float:
        return FREQUENCY_COST * log10(max(self._frequency(texts) / UNKNOWN, 1))

    def _frequency(self, texts: Texts) -> float:
        """How common the rarest word is, in the language where it is commonest."""
        tables = [get_language(code).frequencies for code in self._scope.languages]
        words = plain_words(" ".join(texts))
        return min((max((t.get(w, 0) for t in tables), default=0) for w in words), default=0)


def _of_the_rest(typed: Analysis, forms: Texts) -> float:
    """Return the most similarity that two runs can have, given the words that they do not share.

    "COVAX vaccine" is not "Pfizer vaccine", and a word with its neighbour is nothing new.
    """
    own = [form for form in typed.forms if form not in forms]
    other = [form for form in forms if form not in typed.forms]
    if len(other) == len(forms) or not own + other:
        return 1
    sounds = (sounds_of(words, words, typed.language)[0] for words in (own, other))
    return similarity_of(*sounds) + SHARED_BONUS
