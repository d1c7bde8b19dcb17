"""The words of one story that are spelt or said most like some others."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from operator import add

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from bnsite.search.analysis import Analysis, analyse
from bnsite.search.matches import Span
from bnsite.search.syntax import Texts
from transcription.languages import get_language
from transcription.phonetics.confusion import broad

# As a share of the longer one's letters or phones.
LEAST_SIMILARITY = 0.75
# Anything shorter is one slip away from many other words, so it must be just the same.
SHORTEST_FUZZY = 5
MOST_JOINED = 3
# In percent, for a word that is part of a longer one.
LEAST_INSIDE = 85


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
def _letters_and_phones(texts: Texts, language: str) -> tuple[str, str]:
    analysis = analyse(texts, language)
    return "".join(analysis.letters), "".join(analysis.sounds)


def _runs(parts: list[str]) -> list[str]:
    """Each part alone, then each with the next, and so on."""
    runs, latest = list(parts), parts
    for extra in range(1, MOST_JOINED):
        latest = list(map(add, latest, parts[extra:] + [""] * extra, strict=False))
        runs += latest
    return runs


def _nearest(sought: str, runs: list[str]) -> list[tuple[float, int]]:
    furthest = 1 - LEAST_SIMILARITY if len(sought) >= SHORTEST_FUZZY else 0
    best = process.extractOne(sought, runs, scorer=OSA.normalized_distance, score_cutoff=furthest)
    if not best or len(sought) <= 2:
        return []
    _, distance, at = best
    return [(distance, at)]
