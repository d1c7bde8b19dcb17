"""The passages of a story that best show why it was found."""

from dataclasses import dataclass
from typing import NamedTuple

from bnsite.search.documents import Content
from bnsite.search.matches import Match
from transcription.words import Seconds

MOST_SNIPPETS = 2
# In words.
REACH, BEFORE, LENGTH = 12, 8, 32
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


def find_snippets(story: Content, matches: list[Match]) -> list[Snippet]:
    """Return the passages that best show the matches or, with none, the story's opening.

    The best has the most of the query, then the closest together, then the earliest.
    """
    marked = {word for match in matches for word in range(match.first, match.last + 1)}

    def weakness(index: int) -> tuple[int, int]:
        opening = matches[index].first
        near = [m for m in matches[index : index + 2 * REACH] if m.first - opening <= REACH]
        firsts = {match.part: match.last for match in reversed(near)}
        return -len(firsts), max(firsts.values()) - opening

    chosen: list[int] = []
    for index in sorted(range(len(matches)), key=weakness):
        if all(abs(matches[index].first - other) >= LENGTH for other in chosen):
            chosen.append(matches[index].first)
        if len(chosen) == MOST_SNIPPETS:
            break
    snippets = []
    for hit in chosen or [0]:
        shown = range(len(story.texts))[max(hit - BEFORE, 0) :][:LENGTH]
        words = [SnippetWord(story.texts[n], n in marked) for n in shown]
        snippets.append(Snippet(story.starts[hit], words, story.analysis.language_of(hit)))
    return snippets
