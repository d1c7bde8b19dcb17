"""Spell each name in one way: as it is known to be written, or else as it was best heard."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import inf
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from transcription.languages import Language
from transcription.lm.glossary import Name
from transcription.lm.names.likeness import ALIKE, are_namesakes, distance, sound_of
from transcription.lm.names.mentions import (
    MOST_WORDS,
    find_mentions,
    is_plain_word,
    is_rare,
    parts_of,
)
from transcription.words import Hypothesis, Origin, Seconds, Word, merged

# For a first rough search among sounds.
LEAST_SIMILARITY, NEAREST = 0.55, 5
# The mean cost for each phone up to which a name of weight 1 replaces a word that nobody knows.
FURTHEST = 2.5
# In letters. A longer name is seldom like a word by chance, and may be up to half as far again.
LONG = 10
# A name is seldom said as our rules would say it, so a changed letter or class of sound
# costs at most this.
EDIT_COST = 5
# Mishearings of one name lie in one story. Further apart, a likeness is chance.
REACH: Seconds = 300
# A spelling that was heard this surely more than once stays.
CERTAIN = 0.9


class Spelling(NamedTuple):
    """A word of a name, where it was said."""

    at: int
    # The word of the name before it, if any.
    given: str


class KnownNames:
    """Names and their rare words, by sound."""

    def __init__(self, names: Iterable[Name], kept: Iterable[str], language: Language) -> None:
        """The words that are `kept`, such as a glossary's, are never replaced."""
        self._language = language
        self._weights: dict[str, float] = {}
        self._given: dict[str, set[str]] = defaultdict(set)
        for name in names:
            words = name.text.split()
            for text in {name.text, *(word for word in words if is_rare(word, language))}:
                self._weights[text] = max(name.weight, self._weights.get(text, 0))
            for given, word in pairwise(words):
                self._given[word].add(given)
        self._texts = sorted(self._weights)
        self._sounds = [sound_of(text, language) for text in self._texts]
        self._words = {word.lower() for text in self._texts for word in text.split()}
        self._words.update(kept)

    def respell(self, words: Hypothesis) -> Hypothesis:
        """Put these names in the place of the unknown ones that sound like them."""
        taken: set[int] = set()
        chosen = []
        for _, first, last, text in sorted(self._offers(words)):
            if taken.isdisjoint(range(first, last)):
                taken.update(range(first, last))
                chosen.append((first, last, text))
        words = list(words)
        for first, last, text in sorted(chosen, reverse=True):
            words[first:last] = respelt(words[first:last], text)
        return words

    def _offers(self, words: Hypothesis) -> Iterator[tuple[float, int, int, str]]:
        """Yield the share of its limit that a name costs, the words that it replaces, and it."""
        language = self._language
        for mention in find_mentions([word.text for word in words], language):
            cores = mention.text.split()
            doubts = [self._doubt(c, words[n]) for n, c in enumerate(cores, mention.first)]
            for first in range(len(cores)):
                for last in range(first + 1, min(first + MOST_WORDS, len(cores)) + 1):
                    if not (doubt := max(doubts[first:last])):
                        continue
                    heard, given = " ".join(cores[first:last]), cores[first - 1] if first else ""
                    for text in self._nearest(heard):
                        if self._may_replace(text, cores[first:last], given):
                            limit = FURTHEST * doubt * self._weights[text]
                            limit *= min(max(len(text) / LONG, 1), 1.5)
                            if (cost := self._distance(text, heard) / limit) <= 1:
                                yield cost, mention.first + first, mention.first + last, text

    def _distance(self, text: str, heard: str) -> float:
        by_sound = distance(text, heard, self._language)
        edits = min(
            Levenshtein.normalized_distance(text, heard, processor=form)
            for form in (str.lower, partial(sound_of, language=self._language))
        )
        return inf if by_sound == inf else min(by_sound, EDIT_COST * edits)

    def _doubt(self, core: str, word: Word) -> float:
        """Return from 0, for a word that must stay, to 1 for a doubtful one that nobody knows."""
        if core.lower() in self._words or not is_rare(core, self._language):
            return 0
        is_a_word = core.lower() in self._language.frequencies
        return 1 - word.confidence * (0.9 if is_a_word else 0.4)

    def _nearest(self, heard: str) -> list[str]:
        found = process.extract(
            sound_of(heard, self._language),
            self._sounds,
            scorer=Indel.normalized_similarity,
            score_cutoff=LEAST_SIMILARITY,
            limit=NEAREST,
        )
        return [self._texts[number] for _, _, number in found]

    def _may_replace(self, text: str, heard: list[str], given: str) -> bool:
        """Tell whether a name would change only a spelling, and neither who is meant nor a word."""
        language, own = self._language, text.split()
        if len(own) == len(heard) > 1:
            pairs = zip(own, heard, strict=True)
            return not any(are_namesakes(one, other, language) for one, other in pairs)
        if set(own) & set(heard):
            return False
        known = self._given.get(text, ())
        return not known or not all(are_namesakes(one, given, language) for one in known)


def settle(words: Hypothesis, known: Sequence[str], language: Language) -> Hypothesis:
    """Give a name that a recording spells in several ways the one with the most support.

    >>> from transcription.languages import get_language
    >>> from transcription.words import text_of
    >>> said = "Ms Okonsky spoke. Then Akonsky's ally left, and Okonsky stayed.".split()
    >>> heard = [Word(text, n, n + 1, 0.7) for n, text in enumerate(said)]
    >>> text_of(settle(heard, [], get_language("en")))
    "Ms Okonsky spoke. Then Okonsky's ally left, and Okonsky stayed."
    """
    words = _with_capitals(words, known, language)
    places: dict[str, list[Spelling]] = defaultdict(list)
    for mention in find_mentions([word.text for word in words], language):
        cores = mention.text.split()
        for n, (given, core) in enumerate(zip(["", *cores], cores, strict=False), mention.first):
            if is_rare(core, language) and not words[n].language:
                places[core].append(Spelling(n, given))
    listed = {word for name in known for word in name.split()}

    def support(text: str) -> tuple[bool, float]:
        return text in listed, sum(words[one.at].confidence for one in places[text])

    def is_fixed(text: str) -> bool:
        sure = sum(words[one.at].confidence >= CERTAIN for one in places[text])
        return text in listed or sure > 1

    def is_same_name(kept: str, text: str) -> bool:
        pairs = [(one, other) for one in places[kept] for other in places[text]]
        given = {(one.given, other.given) for one, other in pairs if one.given and other.given}
        return (
            any(abs(words[a.at].start - words[b.at].start) <= REACH for a, b in pairs)
            and distance(kept, text, language) <= ALIKE
            and not (given and all(are_namesakes(a, b, language) for a, b in given))
        )

    settled, sounds = list(words), dict[str, str]()
    for text in sorted(places, key=support, reverse=True):
        sound = sound_of(text, language)
        near = process.extract(
            sound, sounds, scorer=Indel.normalized_similarity, score_cutoff=LEAST_SIMILARITY
        )
        same = (kept for _, _, kept in near if not is_fixed(text) and is_same_name(kept, text))
        if kept := next(same, None):
            for one in places[text]:
                (settled[one.at],) = respelt([words[one.at]], kept)
        else:
            sounds[text] = sound
    return settled


def _with_capitals(words: Hypothesis, known: Iterable[str], language: Language) -> Hypothesis:
    """Give a known name its capitals where it was spelt right without them."""
    by_rare_word = defaultdict(list)
    for name in map(str.split, known):
        for offset, text in enumerate(name):
            if is_rare(text, language):
                by_rare_word[text.lower()].append((name, offset))
    parts, capitals = [parts_of(word.text) for word in words], dict[int, str]()
    for at, core in enumerate(one.core for one in parts):
        for name, offset in by_rare_word.get(core.lower(), ()):
            own = parts[at - offset : at - offset + len(name)]
            is_whole = [one.core.lower() for one in own] == [text.lower() for text in name]
            if is_whole and len(name) > 1 and not any(one.closing for one in own[:-1]):
                capitals.update(enumerate(name, at - offset))
            elif core.islower() and not _is_word(core, language):
                capitals[at] = name[offset]
    words = list(words)
    for at, text in capitals.items():
        if parts[at].core.islower() and not words[at].language:
            words[at] = words[at]._replace(text="".join(parts[at]._replace(core=text)))
    return words


def _is_word(text: str, language: Language) -> bool:
    return text in language.frequencies or is_plain_word(text, language)


def respelt(words: Hypothesis, name: str) -> Hypothesis:
    """Write a name over some words, keeping their marks and time."""
    texts = name.split()
    texts[0] = parts_of(words[0].text).opening + texts[0]
    texts[-1] += parts_of(words[-1].text).closing
    if len(texts) != len(words):
        whole = merged(words, "")
        step = (whole.end - whole.start) / len(texts)
        starts = [whole.start + n * step for n in range(len(texts))]
        words = [whole._replace(start=round(s, 3), end=round(s + step, 3)) for s in starts]
    return [
        word if text == word.text else word._replace(text=text, origin=Origin.REPAIRED)
        for word, text in zip(words, texts, strict=True)
    ]
