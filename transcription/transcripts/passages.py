"""A transcript as it is read: runs of one speaker in one language, with the gaps among them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from transcription.words import Hypothesis, Seconds, Stretch, middle, within


@dataclass(frozen=True)
class Passage[Speaker]:
    """Some words, or else a gap."""

    words: Hypothesis
    speaker: Speaker | None = None
    gap: Stretch | None = None

    @property
    def language(self) -> str:
        return self.gap.language if self.gap else self.words[0].language


def passages[Speaker](
    words: Hypothesis, speakers: Sequence[Speaker], gaps: Iterable[Stretch]
) -> list[Passage[Speaker]]:
    """Split words at each change of speaker or language, and put the gaps among them.

    `speakers` is empty, or has one for each word.

    >>> from transcription.words import untimed
    >>> found = passages(untimed("Why now? Money."), ["Ana", "Ana", "Ben"], gaps=[])
    >>> [(passage.speaker, len(passage.words)) for passage in found]
    [('Ana', 2), ('Ben', 1)]
    """
    before: dict[int, list[Stretch]] = {}
    for gap in gaps:
        before.setdefault(bisect_left(words, gap.start, key=middle), []).append(gap)
    cuts = {0, len(words), *before}
    for labels in (speakers, [word.language for word in words]):
        cuts.update(n for n, (a, b) in enumerate(pairwise(labels), 1) if a is not b and a != b)
    found: list[Passage[Speaker]] = []
    for first, last in pairwise([*sorted(cuts), len(words)]):
        found += (Passage([], gap=gap) for gap in before.get(first, ()))
        if first < last:
            found.append(Passage(words[first:last], speakers[first] if speakers else None))
    return found


def open_gaps(gaps: Iterable[Stretch], words: Hypothesis) -> list[Stretch]:
    """Return the gaps that neither a script nor a person has put words into."""
    return [gap for gap in gaps if not words[within(words, gap.start, gap.end)]]


def gaps_by_story(gaps: Iterable[Stretch], starts: Sequence[Seconds]) -> list[list[Stretch]]:
    """Group gaps by story. A gap belongs to the story before it, or else to the first."""
    own: list[list[Stretch]] = [[] for _ in starts]
    for gap in gaps if starts else ():
        own[max(bisect_right(starts, gap.start) - 1, 0)].append(gap)
    return own
