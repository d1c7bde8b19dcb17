"""Say who spoke each word, where some of the words were typed into a pause."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter

from bnsite.archive.edits.corrections import Addition
from transcription.diarisation.turns import Turn, speakers_of
from transcription.languages import Language
from transcription.words import Hypothesis, Origin, Seconds, within


def speaker_numbers(
    words: Hypothesis,
    turns: Sequence[Sequence[float]],
    additions: Sequence[Addition],
    language: Language,
) -> list[int]:
    """Return each word's speaker, or an empty list if there are no turns.

    Words that were typed where no voice was found go with the word that they were added to.
    """
    leads: dict[int, bool] = {}
    for added in additions:
        if not _is_in_a_turn((added.start + added.end) / 2, turns):
            for n in range(len(words))[within(words, added.start, added.end)]:
                if words[n].origin == Origin.CORRECTED:
                    leads[n] = added.leads
    if not (turns and 0 < len(leads) < len(words)):
        return speakers_of(words, turns, language)
    placed = [n for n in range(len(words)) if n not in leads]
    numbers = speakers_of([words[n] for n in placed], turns, language)
    neighbours = (bisect_right(placed, n) - (not leads.get(n)) for n in range(len(words)))
    return [numbers[min(max(at, 0), len(numbers) - 1)] for at in neighbours]


def _is_in_a_turn(time: Seconds, turns: Sequence[Sequence[float]]) -> bool:
    at = bisect_right(turns, time, key=itemgetter(0))
    return at > 0 and time <= Turn._make(turns[at - 1]).end
