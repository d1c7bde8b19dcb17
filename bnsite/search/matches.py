"""Where in a story a query's words are, or words like them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from operator import add
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from bnsite.search.analysis import Analysis, analyse
from bnsite.search.queries import Terms, phrase_terms, word_terms
from bnsite.search.syntax import Node, Phrase, positive_leaves
from transcription.languages import get_language
from transcription.phonetics.confusion import broad

# As a share of the longer one's letters or phones.
LEAST_SIMILARITY = 0.75
# Anything shorter is one slip away from many other words, so it must be just the same.
SHORTEST_FUZZY = 5
MOST_JOINED = 3
# In percent, for a word that is part of a longer one.
LEAST_INSIDE = 85


class Span(NamedTuple):
    # Numbers of words.
    first: int
    last: int


class Match(NamedTuple):
    # Numbers of words.
    first: int
    last: int
    # Which part of the query it answers.
    part: Terms


@dataclass(frozen=True)
class Patterns:
    stems: list[Terms]
    forms: list[Terms]


def patterns_of(tree: Node, *languages: str) -> Patterns:
    own = [_patterns_in(tree, language) for language in languages]
    stems, forms = ([one.stems for one in own], [one.forms for one in own])
    return Patterns(*(list(dict.fromkeys(chain(*lists))) for lists in (stems, forms)))


def _patterns_in(tree: Node, language: str) -> Patterns:
    stems: list[Terms] = []
    forms: list[Terms] = []
    is_function_word = get_language(language).is_function_word
    for leaf in positive_leaves(tree):
        if isinstance(leaf, Phrase):
            forms.append(phrase_terms(leaf.texts, language))
            continue
        forms += [phrase_terms((text,), language) for text in leaf.texts if text.endswith("*")]
        own = word_terms(leaf.texts, language)
        # Marking every "the" would hide what matters.
        content_words = [t for t in own if not all(map(is_function_word, t))]
        stems += [*content_words, sum(own, ())] if content_words else own
    return Patterns(list(dict.fromkeys(filter(None, stems))), list(filter(None, forms)))


def exact_matches(story: Analysis, patterns: Patterns) -> list[Match]:
    return sorted(
        Match(story.firsts[at], story.lasts[at + len(terms) - 1], terms)
        for sought, field in ((patterns.stems, "stems"), (patterns.forms, "forms"))
        for terms in sought
        for at in occurrences(getattr(story, field), terms)
    )


def occurrences(stream: list[str], terms: Terms) -> Iterator[int]:
    def fits(term: str, word: str) -> bool:
        return word.startswith(term[:-1]) if term[-1] == "*" else word == term

    if terms[0][-1] == "*":
        starts = [at for at, word in enumerate(stream) if word.startswith(terms[0][:-1])]
    else:
        starts = (
            [at for at, word in enumerate(stream) if word == terms[0]] if terms[0] in stream else []
        )
    for at in starts:
        if at + len(terms) <= len(stream) and all(map(fits, terms, stream[at : at + len(terms)])):
            yield at


class FuzzyMatcher:
    """Finds the run of one story's words that is spelt or said most like some others."""

    def __init__(self, story: Analysis) -> None:
        self._size, self._language = len(story.texts), story.language
        self._letters, self._sounds = _runs(story.letters), _runs(story.sounds)

    def find(self, texts: Sequence[str]) -> Span | None:
        """Return the story's words that are most like `texts`, if any are close enough."""
        letters, sound = _letters_and_phones(tuple(texts), self._language)
        found = [*_nearest(letters, self._letters), *_nearest(sound, self._sounds)]
        # Each way of comparing has its chance look-alikes, so the other must not disagree.
        for _, at in sorted(found):
            by_sound = OSA.normalized_similarity(broad(sound), broad(self._sounds[at]))
            by_letters = OSA.normalized_similarity(letters, self._letters[at])
            if by_sound == 1 or by_sound + by_letters >= 2 * LEAST_SIMILARITY - 0.1:
                extra, first = divmod(at, self._size)
                return Span(first, min(first + extra, self._size - 1))
        return self._inside_a_word(letters)

    def _inside_a_word(self, letters: str) -> Span | None:
        """A recogniser runs an unknown name together with its neighbour: "Maderakonsky"."""
        if len(letters) <= SHORTEST_FUZZY:
            return None
        longer = {n: word for n, word in self._unknown if len(word) > len(letters) + 1}
        best = process.extractOne(
            letters, longer, scorer=fuzz.partial_ratio, score_cutoff=LEAST_INSIDE
        )
        if not best:
            return None
        _, _, number = best
        return Span(number, number)

    @cached_property
    def _unknown(self) -> list[tuple[int, str]]:
        is_known, words = get_language(self._language).is_common, self._letters[: self._size]
        return [(n, w) for n, w in enumerate(words) if len(w) > SHORTEST_FUZZY and not is_known(w)]


@lru_cache(100)
def _letters_and_phones(texts: Terms, language: str) -> tuple[str, str]:
    analysis = analyse(texts, language)
    return "".join(analysis.letters), "".join(analysis.sounds)


def _runs(parts: list[str]) -> list[str]:
    """Each part alone, then each with the next, and so on."""
    runs, latest = list(parts), parts
    for extra in range(1, MOST_JOINED):
        latest = list(map(add, latest, parts[extra:] + [""] * extra))
        runs += latest
    return runs


def _nearest(sought: str, runs: list[str]) -> list[tuple[float, int]]:
    furthest = 1 - LEAST_SIMILARITY if len(sought) >= SHORTEST_FUZZY else 0
    best = process.extractOne(sought, runs, scorer=OSA.normalized_distance, score_cutoff=furthest)
    if not best or len(sought) <= 2:
        return []
    _, distance, at = best
    return [(distance, at)]
