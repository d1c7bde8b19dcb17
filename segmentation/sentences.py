"""Sentences: the only places where a story may start."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.words import Seconds, Word

_SENTENCE_END = re.compile(r"[.?!…。？！][\"'”’»)\]]*$")
_INITIALS = re.compile(r"(?:\w\.)+")
# A recogniser can forget its full stops. A longer run of words is cut at its longest pause.
LONGEST_SENTENCE = 60
LONG_PAUSE: Seconds = 1.5


@dataclass(frozen=True)
class Sentence:
    first_word: int
    words: Sequence[Word]
    # The stems of its content words.
    terms: list[str]
    pause_before: Seconds


def split_sentences(words: Sequence[Word], language: Language) -> list[Sentence]:
    if not words:
        return []
    pauses = [0, *(after.start - before.end for before, after in pairwise(words))]
    starts = [
        n
        for n in range(1, len(words))
        if _ends_sentence(words[n - 1].text, words[n].text, language) or pauses[n] > LONG_PAUSE
    ]
    spans = [span for a, b in pairwise([0, *starts, len(words)]) for span in _shorten(a, b, pauses)]
    return [Sentence(a, words[a:b], terms_of(words[a:b], language), pauses[a]) for a, b in spans]


def terms_of(words: Sequence[Word], language: Language) -> list[str]:
    bare = bare_words(" ".join(word.text for word in words))
    return [language.stem(word) for word in bare if word not in language.stop_words]


def _ends_sentence(text: str, following: str, language: Language) -> bool:
    if not _SENTENCE_END.search(text):
        return False
    if _INITIALS.fullmatch(text) or text[:-1] in language.abbreviations:
        return following.istitle() and following.lower() in language.stop_words
    return True


def _shorten(first: int, last: int, pauses: Sequence[Seconds]) -> list[tuple[int, int]]:
    spans = []
    while last - first > LONGEST_SENTENCE:
        cut = max(range(first + 8, first + LONGEST_SENTENCE - 8), key=pauses.__getitem__)
        spans.append((first, cut))
        first = cut
    return [*spans, (first, last)]
