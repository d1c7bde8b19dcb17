"""Words to index terms. Done here, because Tantivy stems neither Malay nor Estonian."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import groupby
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
# "U.K." and "a.m", but not "bbc.co.uk".
_DOTTED = regex.compile(r"(?<![\w.])(?:\p{L}\.)+\p{L}(?!\w)")
_LETTER = regex.compile(r"\W*\p{Latin}\W*")
# These are letters of their own to Unicode, and not accented ones.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ß": "ss", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
)
# "a u s" is an article and "US", which is this many times as common as "AUS". "a f c" is "AFC".
FAR_COMMONER = 30
CACHE_SIZE = 300_000


@dataclass(frozen=True)
class Analysis:
    """A run of words as terms.

    A number is the same term in digits and in words, and so are "UK", "U.K." and "u k".
    """

    texts: Sequence[str]
    language: str
    # One for each term, with its accents. In lower case, unless that would make "US" a pronoun.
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
        return list(map(_form, self.bare, self.codes, strict=True))

    @cached_property
    def stems(self) -> list[str]:
        return list(map(_stem, self.bare, self.codes, strict=True))

    @cached_property
    def codes(self) -> list[str]:
        """The language of each term."""
        if not self.foreign:
            return [self.language] * len(self.bare)
        return list(map(self.language_of, self.firsts))

    @cached_property
    def spellings(self) -> list[tuple[str, ...]]:
        """Each term's other spellings, which a prefix may begin: "twelve" for "12"."""
        sources = (
            self.texts[first] if first == last else " ".join(self.texts[first : last + 1])
            for first, last in zip(self.firsts, self.lasts, strict=True)
        )
        return list(map(_spellings, self.forms, sources, self.codes, strict=True))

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
    is_letter: bool = False


def analyse(texts: Sequence[str], language: str) -> Analysis:
    bare: list[str] = []
    firsts: list[int] = []
    lasts: list[int] = []
    at = 0
    tokens = [_token(text, language) for text in texts]
    while at < len(tokens):
        words, in_number, goes_on, is_letter = tokens[at]
        if is_letter and (letters := _spelt_out(texts, tokens, at, language)):
            bare.append(_as_acronym(letters, language))
            firsts.append(at)
            at += len(letters)
            lasts.append(at - 1)
            continue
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
    return [_form(word, "en") for word in plain_words(label)]


def plain_words(text: str) -> list[str]:
    """Return a text's words as they are spelt, without capitals, accents or initials' stops."""
    return list(map(_folded, bare_words(_spaced(text))))


def _spaced(text: str) -> str:
    return _DOTTED.sub(
        lambda dotted: dotted[0].replace(".", "").upper(), _UNSPACED.sub(r" \1 ", text)
    )


def _spelt_out(texts: Sequence[str], tokens: list[_Token], first: int, code: str) -> str:
    """Return the abbreviation whose letters are the words from `first` on, if there is one."""
    end, language = first + 1, get_language(code)
    while end < len(tokens) and tokens[end].is_letter and _leads_on(texts[end - 1]):
        end += 1
    if end == first + 1:
        return ""
    letters = "".join(token.words[0] for token in tokens[first:end])

    def is_a_word(at: int, rest: str) -> bool:
        """Tell whether the letter at one end is a word of its own, such as "a"."""
        if not language.is_function_word(letters[at]) or texts[first][-1] == ".":
            return False
        whole, without = (language.frequencies.get(one, 0) for one in (letters, rest))
        return without > FAR_COMMONER * whole

    if is_a_word(0, letters[1:]):
        return ""
    letters = letters[:-1] if is_a_word(-1, letters[:-1]) else letters
    return letters if len(letters) > 1 else ""


def _leads_on(letter: str) -> bool:
    return letter[-1].isalpha() or letter[-1] == "."


def _as_acronym(word: str, language: str) -> str:
    return word.upper() if word in get_language(language).word_like_acronyms else word


@lru_cache(CACHE_SIZE)
def _token(text: str, language: str) -> _Token:
    text, numbers = _spaced(text), get_language(language).numbers
    if numbers and re.search(r"\d", text):
        return _Token(tuple(_written_number(text, numbers)), in_number=False, goes_on=False)
    words = tuple(bare_words(text))
    in_number = bool(numbers and words and number_words(numbers).issuperset(words))
    if not text.islower():
        plain = (word.removesuffix("'s") for word in words)
        words = tuple(
            _as_acronym(own, language) if own.upper() in text else word
            for word, own in zip(words, plain, strict=True)
        )
    is_letter = bool(_LETTER.fullmatch(text)) and len("".join(words)) == 1
    return _Token(words, in_number, text[-1:].isalpha(), is_letter)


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


def _folded(word: str) -> str:
    plain = without_accents(word.removesuffix("'s")).lower().translate(_PLAIN_LETTERS)
    return "".join(plain.split())


@lru_cache(CACHE_SIZE)
def _form(word: str, language: str) -> str:
    plain = _folded(word)
    return get_language(language).spelling_variants.get(plain, plain)


@lru_cache(CACHE_SIZE)
def _stem(word: str, code: str) -> str:
    if word.isupper():
        return word
    language, plain = get_language(code), word.translate(_PLAIN_LETTERS)
    usual = language.spelling_variants.get(_folded(word), plain)
    return _folded(language.stem(usual)) or _folded(word)


@lru_cache(CACHE_SIZE)
def _spellings(form: str, source: str, language: str) -> tuple[str, ...]:
    written = plain_words(source)
    if form in written:
        written = []
    else:
        # Those that are terms of their own keep their own places.
        terms = analyse(source.split(), language).forms
        written = [word for word in written if word not in terms and not _LETTER.fullmatch(word)]
    return tuple(dict.fromkeys([*written, *_other_spellings(language).get(form, ())]))


@cache
def _other_spellings(code: str) -> dict[str, list[str]]:
    """Return, by form, the other single words that have it."""
    language, others = get_language(code), dict[str, list[str]]()
    numbers = number_words(language.numbers) if language.numbers else ()
    for word in [*language.spelling_variants, *sorted(numbers)]:
        if len(forms := analyse([word], code).forms) == 1 and forms[0] != _folded(word):
            others.setdefault(forms[0], []).append(_folded(word))
    return others


@lru_cache(CACHE_SIZE)
def _sound(text: str, code: str) -> str:
    language = get_language(code)
    return "".join(map(language.pronounce, language.spoken_words(text)))


@lru_cache(CACHE_SIZE)
def _letters(text: str) -> str:
    return "".join(plain_words(text)).replace("'", "")
