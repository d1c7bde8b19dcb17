"""Group timed words into subtitles that break where the sense does."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import inf

from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.languages.sentence_ends import starts_sentence
from transcription.words import Hypothesis, Seconds, Word, text_of

LINE = 42
LONGEST: Seconds = 7
SHORTEST: Seconds = 1
# No subtitle stays up through a longer silence.
LONGEST_PAUSE: Seconds = 1.5
# The cost of another subtitle, and of a second sentence in one, on the scale of `_break_cost`.
ANOTHER, RUN_ON = 3, 3.5


@dataclass(frozen=True)
class Subtitle:
    start: Seconds
    end: Seconds
    lines: list[str]
    # Blank for the main language.
    language: str = ""


def subtitles(
    words: Hypothesis, language: Language, forced_breaks: Iterable[int] = ()
) -> list[Subtitle]:
    """Group words into subtitles of one or two lines, breaking where the sense does.

    `forced_breaks` are the indexes of words that must start a subtitle.

    >>> from transcription.languages import get_language
    >>> text = "The ferry strike is over after three days. Crews return to work on Monday."
    >>> words = [Word(word, n / 2, (n + 1) / 2, 1) for n, word in enumerate(text.split())]
    >>> [subtitle.lines for subtitle in subtitles(words, get_language("en"))]
    [['The ferry strike is over after three days.'], ['Crews return to work on Monday.']]
    """
    breaks = {words[n].start for n in forced_breaks}
    words = list(_short_enough(words))
    break_costs = [0, *(_break_cost(words, n, language) for n in range(1, len(words))), 0]
    edges = [0, *accumulate(len(word.text) + 1 for word in words)]
    # For the words before each: the least cost, where the last subtitle starts, and its line break.
    best = [(0.0, 0, 0)]
    for last in range(1, len(words) + 1):
        options, inside = [], 0.0
        for first in range(last - 1, -1, -1):
            if first < last - 1:
                if (
                    edges[last] - edges[first] > 2 * LINE + 2
                    or words[last - 1].end - words[first].start > LONGEST
                    or words[first + 1].start - words[first].end > LONGEST_PAUSE
                    or words[first + 1].start in breaks
                ):
                    break
                inside += RUN_ON * (break_costs[first + 1] == 0)
            cost, middle = _line_break(first, last, edges, break_costs)
            options.append(
                (best[first][0] + break_costs[last] + ANOTHER + inside + cost, first, middle)
            )
        best.append(min(options))

    found, last = [], len(words)
    while last:
        _, first, middle = best[last]
        start, following = words[first].start, words[last].start if last < len(words) else inf
        end = max(min(max(words[last - 1].end, start + SHORTEST), following), start + 0.001)
        lines = [text_of(part) for part in (words[first:middle], words[middle:last]) if part]
        found.append(Subtitle(start, end, lines, words[first].language))
        last = first
    return found[::-1]


def _line_break(
    first: int, last: int, edges: list[int], break_costs: list[float]
) -> tuple[float, int]:
    if edges[last] - edges[first] <= LINE + 1:
        return 0, last
    options = [(inf, last)]
    for middle in range(first + 1, last):
        upper, lower = edges[middle] - edges[first], edges[last] - edges[middle]
        if upper <= LINE + 1 and lower <= LINE + 1:
            options.append((break_costs[middle] / 2 + abs(upper - lower) / LINE, middle))
    return min(options)


def _break_cost(words: Hypothesis, at: int, language: Language) -> float:
    """Return the cost of a break before this word."""
    before, after = words[at - 1], words[at]

    def is_light(text: str) -> bool:
        return all(part in language.stop_words and len(part) < 6 for part in bare_words(text))

    if starts_sentence(words, at, language):
        return 0
    if re.search(r"[,;:–—，]\W*$", before.text):
        return 1
    # A small word belongs to what follows it, and the parts of a name or number belong together.
    if is_light(before.text) or not (before.text.islower() or after.text.islower()):
        return 9
    return 3 if is_light(after.text) or after.start - before.end > 0.25 else 6


def _short_enough(words: Hypothesis) -> Iterator[Word]:
    for word in words:
        parts = [word.text] if len(word.text) <= LINE else textwrap.wrap(word.text, LINE)
        step = (word.end - word.start) / len(parts)
        for n, part in enumerate(parts):
            yield word._replace(
                text=part, start=word.start + n * step, end=word.start + (n + 1) * step
            )
