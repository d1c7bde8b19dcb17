"""The names that stories hold, filed by their sound, and the ones that sound like a query's.

An entry is a word that may be a name, or a few side by side, since a recogniser splits and joins
the names that it does not know. Each is an index term that begins with its consonants, once from
each end, so the index itself is the dictionary and nothing has to be loaded.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from tantivy import Searcher

from bnsite.search.analysis import CACHE_SIZE, Analysis
from transcription.languages import get_language
from transcription.phonetics.confusion import broad, consonants

MOST_JOINED, LONGEST = 3, 40
# A word that is commoner than this has a capital at the start of a sentence for no other reason.
ORDINARY = 3e-5
# Of the mean similarity of the letters, the phones, their broad classes and the consonants.
LEAST_SIMILARITY = 0.7
# For the start or the end of a longer word, as "Okonski" is of "Maderakonsky".
INSIDE_WEIGHT, SHORTEST_INSIDE, MOST_OUTSIDE = 0.92, 3, 5
MOST_ALIKE, MOST_WAYS = 30, 3


class Sound(NamedTuple):
    letters: str
    phones: str
    broad: str
    consonants: str

    @classmethod
    def of(cls, letters: str, phones: str) -> "Sound":
        return cls(letters, phones, broad(phones), consonants(phones))


class Entry(NamedTuple):
    # The index term.
    term: str
    forms: tuple[str, ...]
    stories: int
    similarity: float


def entries_of(said: Analysis) -> set[str]:
    """Return the index terms of a story's names."""
    texts, firsts = said.texts, said.firsts
    before = ["."] + [text[-1:] for text in texts]
    kinds = [
        _kind(form, texts[word], before[word] in '.?!"”', code)
        for form, word, code in zip(said.forms, firsts, said.codes, strict=True)
    ]
    runs = set()
    for at in [at for at, kind in enumerate(kinds) if kind]:
        runs.add((at, at + 1))
        # A word that nobody knows may have lost a syllable to either neighbour.
        if kinds[at] == _UNKNOWN:
            runs.update([(max(at - 1, 0), at + 1), (at, min(at + 2, len(kinds)))])
        runs.update(
            (at, end)
            for end in range(at + 2, min(at + MOST_JOINED, len(kinds)) + 1)
            if all(kinds[at:end])
        )
    return {
        term
        for first, end in runs
        if all(before[word + 1].isalpha() for word in range(firsts[first], firsts[end - 1]))
        for term in _terms(
            tuple(said.forms[first:end]), tuple(said.bare[first:end]), said.codes[first]
        )
    }


def sounds_of(forms: Sequence[str], bare: Sequence[str], language: str) -> list[Sound]:
    """Return the ways in which some words may be said, the usual one first."""
    words = [word.lower().removesuffix("'s") for word in bare]
    ways = list(map(get_language(language).pronunciations, words))
    every = ("".join(own[min(n, len(own) - 1)] for own in ways) for n in range(MOST_WAYS))
    return [Sound.of("".join(forms), "".join(phones.split())) for phones in dict.fromkeys(every)]


def entries_like(sound: Sound, searcher: Searcher) -> list[Entry]:
    """Return the entries that sound most like this, the closest first."""
    size = len(sound.consonants)
    slack, known = 1 + size // 6, min(max(size // 2, 2), 4)
    near: dict[str, int] = {}
    found: list[Entry] = []
    for step in (1, -1):
        key = sound.consonants[::step]
        for length in range(max(size - slack, 1), size + slack + 1):
            near.update(searcher.terms_with_prefix("vocabulary", _key(key[:known], length, step)))
        if size >= SHORTEST_INSIDE:
            longer = {
                term: count
                for length in range(size + 1, size + MOST_OUTSIDE + 1)
                for term, count in searcher.terms_with_prefix("vocabulary", _key(key, length, step))
            }
            found += _with_part_like(sound, longer, step)
    found += _like(sound, near)
    best = {entry.forms: entry for entry in sorted(found, key=lambda e: (e.similarity, e.term))}
    return sorted(best.values(), key=lambda e: (-e.similarity, e.term))[:MOST_ALIKE]


_CAPITALISED, _UNKNOWN = 1, 2


@lru_cache(CACHE_SIZE)
def _kind(form: str, text: str, opens_sentence: bool, code: str) -> int:
    language = get_language(code)
    if not form.isalpha() or len(form) < 2:
        return 0
    frequency = language.frequencies.get(form, 0)
    if language.frequencies and not language.is_common(form):
        return _UNKNOWN
    is_capitalised = not text.islower() and not text.isupper()
    if language.is_function_word(form) or (opens_sentence and frequency > ORDINARY):
        return 0
    return _CAPITALISED if is_capitalised else 0


@lru_cache(CACHE_SIZE)
def _terms(forms: tuple[str, ...], bare: tuple[str, ...], language: str) -> list[str]:
    sound = sounds_of(forms, bare, language)[0]
    if not sound.consonants or len(sound.letters) > LONGEST or not sound.letters.isalpha():
        return []
    keys = (_key(sound.consonants[::step], len(sound.consonants), step) for step in (1, -1))
    return [f"{key}|{sound.phones}|{'_'.join(forms)}" for key in keys]


def _key(start: str, length: int, step: int) -> str:
    return f"{length}{'>' if step > 0 else '<'}{start}"


def _like(sound: Sound, terms: dict[str, int]) -> Iterator[Entry]:
    # Most are far off, and their phones alone show it quickly.
    phones = [term.split("|", 2)[1] for term in terms]
    rough = process.cdist([sound.phones], phones, scorer=Indel.normalized_similarity)[0]
    for term in np.array(list(terms), object)[rough >= LEAST_SIMILARITY / 2]:
        forms, own = _read(term)
        if (similarity := _similarity(sound, own)) >= LEAST_SIMILARITY:
            yield Entry(term, forms, terms[term], similarity)


def _with_part_like(sound: Sound, terms: dict[str, int], step: int) -> Iterator[Entry]:
    for term, count in terms.items():
        if "_" not in term:
            forms, own = _read(term)
            part = Sound(*(a[::step][: len(b)][::step] for a, b in zip(own, sound, strict=True)))
            if (similarity := INSIDE_WEIGHT * _similarity(sound, part)) >= LEAST_SIMILARITY:
                yield Entry(term, forms, count, similarity)


def _read(term: str) -> tuple[tuple[str, ...], Sound]:
    _, phones, words = term.split("|")
    return tuple(words.split("_")), Sound.of(words.replace("_", ""), phones)


def _similarity(one: Sound, other: Sound) -> float:
    return sum(map(Indel.normalized_similarity, one, other)) / len(one)
