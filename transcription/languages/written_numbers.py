"""Put digits in place of a transcript's spoken numbers, keeping its punctuation and times.

Words that could be read as more than one number stay words: they are never wrong.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from transcription.languages.base import bare_words
from transcription.languages.digits import LONGEST_PHRASE, YEARS, number_words, read_number
from transcription.languages.numbers import Numbers
from transcription.words import Hypothesis, merged

_PART = re.compile(r"['’]s\b|\w+")
# How many words on each side can show what a number means.
CONTEXT = 4


@dataclass(frozen=True)
class Part:
    """A word, what lies between its hyphens, or its possessive ending."""

    text: str
    # The word's number, and the part's place in that word's text.
    word: int
    start: int
    end: int


@dataclass(frozen=True)
class Number:
    """The parts from `first` up to `last`, and what is written for them."""

    first: int
    last: int
    digits: str


def with_digits(words: Hypothesis, numbers: Numbers | None) -> Hypothesis:
    """Return the words with each number from ten up, and each percentage and time, in digits.

    >>> from transcription.languages import get_language
    >>> from transcription.words import text_of, untimed
    >>> text_of(with_digits(untimed("up twenty five percent"), get_language("en").numbers))
    'up 25%'
    """
    if not numbers:
        return words
    written = list(words)
    # From the end, so that each change leaves the places of the earlier ones as they are.
    for phrase in reversed(list(_phrases(words))):
        for number in reversed(list(_numbers_in(phrase, numbers))):
            first, last = phrase[number.first], phrase[number.last - 1]
            own = written[first.word : last.word + 1]
            text = own[0].text[: first.start] + number.digits + own[-1].text[last.end :]
            written[first.word : last.word + 1] = [merged(own, text)]
    return written


def _phrases(words: Hypothesis) -> Iterator[list[Part]]:
    """Split at every mark but a hyphen, since no number runs across one."""
    phrase: list[Part] = []
    between = ""
    for n, word in enumerate(words):
        text, end = word.text, 0
        for match in _PART.finditer(text):
            between += text[end : match.start()]
            # "p.m." stays whole, since it shows that a time comes before it.
            if phrase and between not in ("", " ", "-") and (between, len(match[0])) != (".", 1):
                yield phrase
                phrase = []
            phrase.append(Part(match[0], n, *match.span()))
            between, end = "", match.end()
        between += text[end:] + " "
    yield phrase


def _numbers_in(phrase: list[Part], numbers: Numbers) -> Iterator[Number]:
    texts = [part.text.lower() for part in phrase]
    at = 0
    while at < len(texts):
        if texts[at] not in number_words(numbers):
            at += 1
        elif number := _time(texts, at, numbers):
            yield number
            at = number.last
        elif not (number := _amount(texts, at, numbers)):
            at += 1
        elif _runs_on(texts, number, numbers):
            at = number.last
            while at < len(texts) and texts[at] in _numerals(numbers):
                at += 1
        else:
            if len(number.digits) > 1 and not _is_better_in_words(phrase, number, numbers):
                yield number
            at = number.last


def _time(texts: Sequence[str], at: int, numbers: Numbers) -> Number | None:
    for last in range(min(at + LONGEST_PHRASE, len(texts)), at + 1, -1):
        if time := _times(numbers).get(tuple(texts[at:last])):
            around = " ".join([*texts[max(at - 2, 0) : at], time, *texts[last : last + CONTEXT]])
            is_whole = not _numerals(numbers).intersection(texts[last : last + 1])
            is_time = is_whole and re.search(numbers.time_pattern, around)
            return Number(at, last, time) if is_time else None
    return None


def _amount(texts: Sequence[str], at: int, numbers: Numbers) -> Number | None:
    before = texts[at - 1] if at else ""
    if re.match(numbers.idiom_pattern, " ".join([before, *texts[at : at + 2 * CONTEXT]])):
        return None
    digits, length = read_number(texts, at, numbers)
    if not length:
        return None
    number = Number(at, at + length, digits)
    if numbers.conjunction in texts[at : number.last] and _is_range(texts, number, numbers):
        cut = max(n for n in range(at, number.last) if texts[n] == numbers.conjunction)
        digits, length = read_number(texts[:cut], at, numbers)
        return Number(at, at + length, digits)
    percent = numbers.percent.split()
    if texts[number.last : number.last + len(percent)] == percent and digits[-1].isdecimal():
        return Number(at, number.last + len(percent), f"{digits}%")
    return number


def _is_range(texts: Sequence[str], number: Number, numbers: Numbers) -> bool:
    """Tell whether its conjunction joins two numbers, as in "two hundred and three hundred"."""
    before, after = texts[number.first - 1 : number.first], texts[number.last : number.last + 1]
    if numbers.range_opener in before and numbers.conjunction not in after:
        return True
    hundred, thousand, million = (numbers.cardinal(n).split()[-1] for n in (200, 2000, 2 * 10**6))
    has_millions = million in texts[number.first : number.last]
    return hundred in after or thousand in after or (million in after and has_millions)


def _runs_on(texts: Sequence[str], number: Number, numbers: Numbers) -> bool:
    """Tell whether more numerals follow at once, as in "nine eleven" or "seven forty seven"."""
    if not _numerals(numbers).intersection(texts[number.last : number.last + 1]):
        return False
    following, _ = read_number(texts, number.last, numbers)
    # A year, an ordinal and a percentage are plainly apart from the number next to them.
    is_apart = _is_year(number.digits) or _is_year(following) or not number.digits[-1].isdecimal()
    return not (following and is_apart)


def _is_better_in_words(phrase: list[Part], number: Number, numbers: Numbers) -> bool:
    first, last = phrase[number.first], phrase[number.last - 1]
    before = phrase[number.first - 1].text.lower() if number.first else ""
    rank = re.sub(r"\D", "", number.digits)
    is_fraction = before in numbers.articles and number.digits == numbers.written_ordinal(int(rank))
    # "The Big Ten", and "mil gracias".
    is_alone = first is last
    is_name = is_alone and bool(before) and first.text.istitle()
    is_loose = is_alone and number.digits == "1000"
    # "Twenty first-time buyers" are not the 21st.
    splits_word = first.word < last.word and any(
        part.word == last.word and part.text.isalnum()
        for part in phrase[number.last : number.last + 1]
    )
    return is_fraction or is_name or is_loose or splits_word


def _is_year(digits: str) -> bool:
    return digits.isdecimal() and int(digits) in YEARS


@cache
def _numerals(numbers: Numbers) -> frozenset[str]:
    """Return the words that carry a number on. Millions do not, since "25 million" is right."""
    samples = [*range(102), *range(200, 1001, 100), 2000]
    spellings = [*map(numbers.cardinal, samples), *map(numbers.ordinal, range(1, 101))]
    words = {bare_words(way)[-1] for said in spellings for way in numbers.variants(said)}
    # "The over fifty-fives", and the "oh" of "seventeen oh one".
    words |= {f"{numbers.cardinal(n)}s" for n in range(2, 10)} | set(bare_words(numbers.year(1905)))
    return frozenset(words - numbers.articles)


@cache
def _times(numbers: Numbers) -> dict[tuple[str, ...], str]:
    return {
        tuple(bare_words(numbers.time(hour, minute))): f"{hour}:{minute:02}"
        for hour in range(1, 13)
        for minute in range(1, 60)
    }
