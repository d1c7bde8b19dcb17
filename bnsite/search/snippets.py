"""The passages of a story that best show why it was found."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from bnsite.search.documents import Content
from bnsite.search.matches import Match
from bnsite.search.patterns import Pattern
from transcription.words import Seconds

MOST_SNIPPETS = 2
# In words.
BEFORE, LENGTH = 8, 32
# In a very long story, only this many matches of each part are weighed.
MOST_WEIGHED = 20
LEAD_IN: Seconds = 0.4


class SnippetWord(NamedTuple):
    text: str
    is_match: bool


@dataclass(frozen=True)
class Snippet:
    start: Seconds
    words: list[SnippetWord]
    # Of the word at `start`.
    language: str

    @property
    def play_from(self) -> Seconds:
        return max(self.start - LEAD_IN, 0)

    @property
    def marked(self) -> list[str]:
        return [word.text for word in self.words if word.is_match]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def find_snippets(
    story: Content, matches: list[Match], rarity: Callable[[Pattern], float]
) -> list[Snippet]:
    """Return the passages that best show the matches or, with none, the story's opening.

    The best has the rarest part of the query that is not yet shown, then the most of the rest,
    then the closest together, then the earliest.
    """
    marked = {word for match in matches for word in range(match.first, match.last + 1)}
    numbers = {part: n for n, part in enumerate(dict.fromkeys(match.part for match in matches))}
    rarities, parts = list(map(rarity, numbers)), [numbers[match.part] for match in matches]
    firsts, weighed = [match.first for match in matches], Counter[int]()
    # A passage's first match -> each part of the query in it -> where that first ends.
    passages: dict[int, dict[int, int]] = {}
    for index, hit in enumerate(firsts):
        weighed[parts[index]] += 1
        if hit not in passages and weighed[parts[index]] <= MOST_WEIGHED:
            near = range(bisect_left(firsts, hit), bisect_left(firsts, hit + LENGTH - BEFORE))
            passages[hit] = {parts[n]: matches[n].last for n in reversed(near)}
    chosen: list[int] = []
    shown: set[int] = set()

    def strength(hit: int) -> tuple[float, ...]:
        new = [rarities[part] for part in passages[hit].keys() - shown]
        return max(new, default=0), sum(new), len(passages[hit]), hit - max(passages[hit].values())

    while passages and len(chosen) < MOST_SNIPPETS:
        chosen.append(best := max(passages, key=strength))
        shown.update(passages[best])
        # One that would overlap it is worth showing only for a part that it leaves out.
        passages = {
            hit: own
            for hit, own in passages.items()
            if abs(hit - best) >= LENGTH or own.keys() - shown
        }
    return [_snippet(story, hit, marked) for hit in chosen or [0]]


def _snippet(story: Content, hit: int, marked: set[int]) -> Snippet:
    shown = range(len(story.texts))[max(hit - BEFORE, 0) :][:LENGTH]
    words = [SnippetWord(story.texts[n], n in marked) for n in shown]
    return Snippet(story.starts[hit], words, story.analysis.language_of(hit))
