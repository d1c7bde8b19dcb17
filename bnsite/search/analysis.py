"""Words to index terms. Done here, because Tantivy stems neither Malay nor Estonian."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import groupby, repeat
from typing import NamedTuple

import regex

from transcription.languages import get_language
from transcription.languages.base import bare_words, without_accents
from transcription.languages.digits import as_digits, number_words
from transcription.languages.numbers import MOST_DIGITS, Numbers
from transcription.words import Hypothesis

# These scripts have no spaces, so each character is a term and a word is a phrase.
_UNSPACED = regex.compile(
    r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]\p{M}*)"
)
CACHE_SIZE = 300_000


@dataclass(frozen=True)
class Analysis:
    """A run of words as terms. A number is the same term in digits and in words."""

    texts: Sequence[str]
    language: str
    # In lower case, and with their accents. One for each term.
    bare: list[str]
    # The first and the last word that each term comes from.
    firsts: list[int]
    lasts: list[int]
    # The number of each word that is in another language -> that language.
    foreign: Mapping[int, str] = field(default_factory=dict)

    def language_of(self, word: int) -> str:
        return self.foreign.get(word, self.language)

    @cached_property
    def languages(self) -> list[str]:
        """Those that its words are in."""
        main = [self.language] if len(self.foreign) < max(len(self.texts), 1) else []
        return list(dict.fromkeys([*main, *self.foreign.values()]))

    @cached_property
    def forms(self) -> list[str]:
        """As a quoted phrase matches them."""
        return list(map(_form, self.bare))

    @cached_property
    def stems(self) -> list[str]:
        codes = map(self.language_of, self.firsts) if self.foreign else repeat(self.language)
        return list(map(_stem, self.bare, codes))

    @cached_property
    def sounds(self) -> list[str]:
        """The phones of each word, not of each term."""
        return [_sound(text, self.language_of(n)) for n, text in enumerate(self.texts)]

    @cached_property
    def letters(self) -> list[str]:
        return list(map(_letters, self.texts))


class _Token(NamedTuple):
    words: tuple[str, ...]
    # Whether they may be part of a spoken number, and whether that may go on after them.
    in_number: bool
    goes_on: bool


def analyse(texts: Sequence[str], language: str) -> Analysis:
    bare: list[str] = []
    firsts: list[int] = []
    lasts: list[int] = []
    at = 0
    tokens = [_token(text, language) for text in texts]
    while at < len(tokens):
        words, in_number, goes_on = tokens[at]
        if in_number:
            end = at + 1
            while goes_on and end < len(tokens) and tokens[end].in_number:
                goes_on, end = tokens[end].goes_on, end + 1
            for term, first, last in _numbered(tuple(t.words for t in tokens[at:end]), language):
                bare.append(term)
                firsts.append(at + first)
                lasts.append(at + last)
            at = end
            continue
        for word in words:
            bare.append(word)
            firsts.append(at)
            lasts.append(at)
        at += 1
    return Analysis(texts, language, bare, firsts, lasts)


def analyse_mixed(texts: Sequence[str], language: str, foreign: Mapping[int, str]) -> Analysis:
    """Analyse each run of words by its own language's rules."""
    if not foreign:
        return analyse(texts, language)
    whole = Analysis(texts, language, [], [], [], foreign)
    for code, run in groupby(range(len(texts)), whole.language_of):
        numbers = list(run)
        part = analyse([texts[n] for n in numbers], code)
        whole.bare.extend(part.bare)
        whole.firsts.extend(numbers[n] for n in part.firsts)
        whole.lasts.extend(numbers[n] for n in part.lasts)
    return whole


def analyse_words(words: Hypothesis, language: str) -> Analysis:
    foreign = {n: word.language for n, word in enumerate(words) if word.language}
    return analyse_mixed([word.text for word in words], language, foreign)


def label_terms(label: str) -> list[str]:
    """Return the index terms of a name, channel or programme, which belongs to no language."""
    return analyse(label.split(), "").forms


@lru_cache(CACHE_SIZE)
def _token(text: str, language: str) -> _Token:
    text, numbers = _UNSPACED.sub(r" \1 ", text), get_language(language).numbers
    if numbers and re.search(r"\d", text):
        return _Token(tuple(_written_number(text, numbers)), in_number=False, goes_on=False)
    words = tuple(bare_words(text))
    in_number = bool(numbers and words and number_words(numbers).issuperset(words))
    return _Token(words, in_number, goes_on=text[-1:].isalpha())


@lru_cache(CACHE_SIZE)
def _numbered(tokens: tuple[tuple[str, ...], ...], language: str) -> list[tuple[str, int, int]]:
    numbers = get_language(language).numbers
    assert numbers
    words = [word for token in tokens for word in token]
    owners = [n for n, token in enumerate(tokens) for _ in token]
    terms, at = [], 0
    while at < len(words):
        digits, length = as_digits(words, at, numbers) or (None, 1)
        for term in _written_number(digits, numbers) if digits else [words[at]]:
            terms.append((term, owners[at], owners[at + length - 1]))
        at += length
    return terms


def _written_number(text: str, numbers: Numbers) -> list[str]:
    """As `as_digits` writes it, which leaves numbers under ten, and round millions, in words."""

    def small_ordinal(match: re.Match[str]) -> str:
        return numbers.ordinal(int(match[1])) if int(match[1]) < 10 else match[0]

    text = re.sub(numbers.ordinal_pattern, small_ordinal, text).replace("%", f" {numbers.percent}")
    terms = []
    for n, part in enumerate(_amounts(numbers).split(text)):
        plain = re.sub(f"[{re.escape(numbers.group_marks)}]", "", part)
        if n % 2 == 0:
            terms += bare_words(part)
        elif plain.isdecimal() and len(plain) == 1:
            terms += bare_words(numbers.cardinal(int(plain)))
        elif plain.isdecimal() and len(plain) <= MOST_DIGITS and re.match("[1-9].*0{6}$", plain):
            terms += analyse(numbers.cardinal(int(plain)).split(), numbers.code).bare
        else:
            terms.append(plain)
    return terms


@cache
def _amounts(numbers: Numbers) -> re.Pattern[str]:
    groups, decimal = re.escape(numbers.group_marks), re.escape(numbers.decimal_mark)
    return re.compile(rf"(?<!\w)((?:\d{{1,3}}(?:[{groups}]\d{{3}})+|\d+)(?:{decimal}\d+)?)(?!\w)")


@lru_cache(CACHE_SIZE)
def _form(word: str) -> str:
    return "".join(without_accents(word.removesuffix("'s")).split())


@lru_cache(CACHE_SIZE)
def _stem(word: str, language: str) -> str:
    return _form(get_language(language).stem(word)) or _form(word)


@lru_cache(CACHE_SIZE)
def _sound(text: str, code: str) -> str:
    language = get_language(code)
    return "".join(map(language.pronounce, language.spoken_words(text)))


@lru_cache(CACHE_SIZE)
def _letters(text: str) -> str:
    return "".join(map(_form, bare_words(text))).replace("'", "")
