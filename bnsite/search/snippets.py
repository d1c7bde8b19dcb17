"""The passages of a story that best show why it was found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bnsite.search.analysis import terms
from bnsite.search.queries import Phrase
from transcription.words import Seconds

MOST_SNIPPETS = 2
# In words.
REACH, BEFORE, LENGTH = 12, 8, 32
LEAD_IN: Seconds = 0.4


@dataclass(frozen=True)
class Snippet:
    start: Seconds
    # Each word, and whether it matched.
    words: list[tuple[str, bool]]

    @property
    def play_from(self) -> Seconds:
        return max(self.start - LEAD_IN, 0)


class _Match(NamedTuple):
    first: int
    last: int
    phrase: Phrase


def find_snippets(
    texts: Sequence[str], starts: Sequence[Seconds], phrases: Sequence[Phrase], language: str
) -> list[Snippet]:
    """The best first: most of the query, closest together, earliest."""
    matches = _matches(texts, phrases, language)
    marked = {word for match in matches for word in range(match.first, match.last + 1)}

    def weakness(index: int) -> tuple[int, int]:
        opening = matches[index].first
        near = [m for m in matches[index : index + 2 * REACH] if m.first - opening <= REACH]
        firsts = {match.phrase: match.last for match in reversed(near)}
        return -len(firsts), max(firsts.values()) - opening

    chosen: list[int] = []
    for index in sorted(range(len(matches)), key=weakness):
        if all(abs(matches[index].first - other) >= LENGTH for other in chosen):
            chosen.append(matches[index].first)
        if len(chosen) == MOST_SNIPPETS:
            break
    snippets = []
    for hit in chosen:
        shown = range(len(texts))[max(hit - BEFORE, 0) :][:LENGTH]
        snippets.append(Snippet(starts[hit], [(texts[n], n in marked) for n in shown]))
    return snippets


def _matches(texts: Sequence[str], phrases: Sequence[Phrase], language: str) -> list[_Match]:
    owners = [n for n, text in enumerate(texts) for _ in terms(text, language)]
    stream = tuple(term for text in texts for term in terms(text, language))
    openings = {phrase[0] for phrase in phrases}
    return [
        _Match(owners[at], owners[at + len(phrase) - 1], phrase)
        for at, term in enumerate(stream)
        if term in openings
        for phrase in dict.fromkeys(phrases)
        if stream[at : at + len(phrase)] == phrase
    ]
