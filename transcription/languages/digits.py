"""Write spoken numbers as digits, by looking up the spellings that `Numbers` gives."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from transcription.languages.base import bare_words
from transcription.languages.numbers import Numbers

# Smaller numbers stay words, as news style has it.
SMALLEST = 10
YEARS = range(1800, 2100)
LONGEST_PHRASE = 7
Table = dict[tuple[str, ...], int]


class WrittenNumber(NamedTuple):
    digits: str
    # How many spoken words it stands for.
    length: int


def as_digits(words: Sequence[str], at: int, numbers: Numbers) -> WrittenNumber | None:
    """Write the spoken number that starts at `at` in digits. Return None if it is under ten."""
    number = read_number(words, at, numbers)
    return number if len(number.digits) > 1 else None


def read_number(words: Sequence[str], at: int, numbers: Numbers) -> WrittenNumber:
    """Write the spoken number that starts at `at` in digits. Its length is 0 if there is none."""
    units, thousands, millions, years, ordinals = _tables(numbers)
    options = [("", 0)]
    for scales in ((units,), (thousands, units), (millions, thousands, units)):
        value, end = 0, at
        for table in scales:
            is_joined = end > at and numbers.conjunction in words[end : end + 1]
            part, length = _longest(words, end + is_joined, table)
            value, end = value + part, end + (length and length + is_joined)
        # "25 million" reads better than all its zeros.
        if end > at and (value < 10**6 or value % 10**6):
            options.append(_with_fraction(words, at, end, value, numbers))
    year, length = _longest(words, at, years)
    options.append((str(year), length))
    rank, length = _longest(words, at, ordinals)
    options.append((numbers.written_ordinal(rank), length))
    options += [
        (digits, length)
        for length in (2, 3)
        if (digits := _round_numbers(numbers).get(tuple(words[at : at + length])))
        and at + length <= len(words)
    ]
    return max(map(WrittenNumber._make, options), key=lambda option: option.length)


@cache
def number_words(numbers: Numbers) -> frozenset[str]:
    """Return every word that a spoken number can have."""
    samples = [*range(102), *range(200, 1001, 100), 2000, 10**6, 2 * 10**6]
    spellings = [*map(numbers.cardinal, samples), *map(numbers.ordinal, range(1, 100))]
    spellings += [numbers.year(1905), numbers.point, *numbers.round_numbers()]
    return frozenset(
        bare_words(" ".join(way for said in spellings for way in numbers.variants(said)))
    )


def _with_fraction(
    words: Sequence[str], at: int, end: int, value: int, numbers: Numbers
) -> tuple[str, int]:
    digits = f"{value:,}".replace(",", numbers.group_marks[0]) if value > 9999 else str(value)
    if numbers.point in words[end : end + 1]:
        # Where the mark is a comma, the fraction is said as one number: "tres coma veinticinco".
        part, length = _longest(words, end + 1, _tables(numbers)[0])
        if numbers.decimal_mark == "," and part > 9:
            return f"{digits},{part}", end + 1 + length - at
        fraction = ""
        for word in words[end + 1 :]:
            if (digit := _tables(numbers)[0].get((word,), 10)) > 9:
                break
            fraction += str(digit)
        if fraction:
            return f"{digits}{numbers.decimal_mark}{fraction}", end + 1 + len(fraction) - at
    return digits, end - at


def _longest(words: Sequence[str], at: int, table: Table) -> tuple[int, int]:
    for length in range(min(LONGEST_PHRASE, len(words) - at), 0, -1):
        if (value := table.get(tuple(words[at : at + length]))) is not None:
            return value, length
    return 0, 0


@cache
def _round_numbers(numbers: Numbers) -> dict[tuple[str, ...], str]:
    return {tuple(bare_words(said)): digits for said, digits in numbers.round_numbers().items()}


@cache
def _tables(numbers: Numbers) -> list[Table]:
    spellings = [
        {n: numbers.cardinal(n) for n in range(1000)},
        {n: numbers.cardinal(n) for n in range(10**3, 10**6, 10**3)},
        {n: numbers.cardinal(n) for n in range(10**6, 10**9, 10**6)},
        {n: numbers.year(n) for n in YEARS},
        {n: numbers.ordinal(n) for n in range(SMALLEST, 100)},
    ]
    return [
        {tuple(bare_words(way)): n for n, said in table.items() for way in numbers.variants(said)}
        for table in spellings
    ]
