"""The names that stories hold, filed by their sound, and the ones that sound like a query's.

An entry is a word that may be a name, or a few side by side, since a recogniser splits and joins
the names that it does not know. Each is an index term that begins with its consonants, once from
each end, so the index itself is the dictionary and nothing has to be loaded.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from math import sumprod
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from tantivy import Searcher

from bnsite.search.analysis import CACHE_SIZE, Analysis
from transcription.languages import get_language
from transcription.phonetics.confusion import CONSONANT_CLASSES, broad, consonants

MOST_JOINED, LONGEST = 3, 40
# A word that is commoner than this has a capital at the start of a sentence for no other reason.
ORDINARY = 3e-5
# Of the edit similarity of the letters, the phones, their broad classes and the consonants.
WEIGHTS = (0.45, 0.15, 0.2, 0.2)
# For the start or the end of a longer word, as "Okonski" is of "Maderakonsky".
INSIDE_WEIGHT, SHORTEST_INSIDE, MOST_OUTSIDE = 0.88, 3, 5
MOST_WAYS, MOST_COMPARED, ROUGH_MARGIN = 3, 40, 0.15
_CAPITALISED, _UNKNOWN = 1, 2


class Sound(NamedTuple):
    letters: str
    phones: str
    broad: str
    consonants: str

    @classmethod
    def of(cls, letters: str, phones: str) -> Sound:
        return cls(letters, phones, broad(phones), consonants(phones))


class Entry(NamedTuple):
    # The index term.
    term: str
    forms: tuple[str, ...]
    stories: int
    similarity: float


def entries_of(said: Analysis) -> set[str]:
    """Return the index terms of a story's names."""
    # The character before each word, but for the space.
    before = [".", *(text[-1:] for text in said.texts)]
    kinds = [
        _kind(form, said.texts[word], before[word] in '.?!"”', code)
        for form, word, code in zip(said.forms, said.firsts, said.codes, strict=True)
    ]
    terms: set[str] = set()
    for first, end in _runs(kinds):
        inner = range(said.firsts[first] + 1, said.firsts[end - 1] + 1)
        if all(before[word].isalpha() for word in inner):
            forms, bare = tuple(said.forms[first:end]), tuple(said.bare[first:end])
            terms.update(_terms(forms, bare, said.codes[first]))
    return terms


def sounds_of(forms: Sequence[str], bare: Sequence[str], language: str) -> list[Sound]:
    """Return the ways in which some words may be said, the usual one first."""
    words = [word.lower().removesuffix("'s") for word in bare]
    ways = list(map(get_language(language).pronunciations, words))
    every = ("".join(own[min(n, len(own) - 1)] for own in ways) for n in range(MOST_WAYS))
    return [Sound.of("".join(forms), "".join(phones.split())) for phones in dict.fromkeys(every)]


def entries_like(sound: Sound, searcher: Searcher, least: float) -> list[Entry]:
    """Return the entries this similar or more, among those that begin or end as it does."""

    def filed(start: str, lengths: range, step: int) -> dict[str, int]:
        keys = (_key(start, length, step) for length in lengths)
        return dict(pair for key in keys for pair in searcher.terms_with_prefix("vocabulary", key))

    size = len(sound.consonants)
    slack, known = 1 + size // 6, min(max(size // 2, 2), 4)
    found: list[Entry] = []
    for step in (1, -1) if size else ():
        key = sound.consonants[::step]
        near = filed(key[:known], range(size - slack, size + slack + 1), step)
        found += _like(sound, near, least)
        if size >= SHORTEST_INSIDE:
            longer = filed(key, range(size + 1, size + MOST_OUTSIDE + 1), step)
            found += _with_part_like(sound, longer, step)
    if size in (2, 3):
        # So short a name shares no two consonants with one that differs in the middle.
        first, last = sound.consonants[0], sound.consonants[-1]
        near = filed(f"{first}{last}|", range(2, 3), 1)
        for middle in CONSONANT_CLASSES:
            near |= filed(f"{first}{middle}{last}|", range(3, 4), 1)
        found += _like(sound, near, least)
    return [entry for entry in found if entry.similarity >= least]


def _runs(kinds: list[int]) -> Iterator[tuple[int, int]]:
    """Yield the first and the end of each run of terms that may be a name."""
    for at in compress(range(len(kinds)), kinds):
        ends = range(at + 1, min(at + MOST_JOINED, len(kinds)) + 1)
        yield from ((at, end) for end in ends if all(kinds[at:end]))
        # A word that nobody knows may have lost a syllable to either neighbour.
        if kinds[at] == _UNKNOWN:
            yield from ((max(at - 1, 0), at + 1), (at, min(at + 2, len(kinds))))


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


def _like(sound: Sound, terms: dict[str, int], least: float) -> Iterator[Entry]:
    # Most are far off, and their letters and phones show it quickly.
    parts = [term.split("|") for term in terms]
    letters, phones = [part[2].replace("_", "") for part in parts], [part[1] for part in parts]
    by_letters, by_phones = (
        process.cdist([own], others, scorer=Levenshtein.normalized_similarity)[0]
        for own, others in ((sound.letters, letters), (sound.phones, phones))
    )
    rough = (by_letters + by_phones) / 2
    closest = np.argsort(-rough, kind="stable")[:MOST_COMPARED]
    for term in ("|".join(parts[n]) for n in closest if rough[n] >= least - ROUGH_MARGIN):
        forms, own = _read(term)
        yield Entry(term, forms, terms[term], similarity_of(sound, own))


def _with_part_like(sound: Sound, terms: dict[str, int], step: int) -> Iterator[Entry]:
    for term in (term for term in terms if "_" not in term):
        forms, own = _read(term)
        part = Sound(*(a[::step][: len(b)][::step] for a, b in zip(own, sound, strict=True)))
        yield Entry(term, forms, terms[term], INSIDE_WEIGHT * similarity_of(sound, part))


def _read(term: str) -> tuple[tuple[str, ...], Sound]:
    _, phones, words = term.split("|")
    return tuple(words.split("_")), Sound.of(words.replace("_", ""), phones)


def similarity_of(one: Sound, other: Sound) -> float:
    similarities = map(Levenshtein.normalized_similarity, one, other, strict=True)
    return sumprod(WEIGHTS, similarities)
