"""Errors in who spoke when. The reference always comes first."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from transcription.formats.rttm import SpeakerTurn
from transcription.words import Seconds, Word, middle

# On each side of a reference turn's edges, this much is not scored, as in NIST's evaluations.
COLLAR: Seconds = 0.25


@dataclass(frozen=True)
class SpeakerErrors:
    # Where two people speak at once, both count.
    speech: Seconds = 0
    missed: Seconds = 0
    false_alarm: Seconds = 0
    confusion: Seconds = 0
    # Only those that lie in a turn of the reference.
    words: int = 0
    wrong_words: int = 0
    true_speakers: int = 0
    found_speakers: int = 0

    def __add__(self, other: SpeakerErrors) -> SpeakerErrors:
        return SpeakerErrors(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    @property
    def der(self) -> float | None:
        """The diarisation error rate."""
        wrong = self.missed + self.false_alarm + self.confusion
        return wrong / self.speech if self.speech else None

    @property
    def rates(self) -> dict[str, float | None]:
        """The diarisation error rate's three parts, and their sum."""
        parts = {name: getattr(self, name) for name in ("missed", "false_alarm", "confusion")}
        shares = {name: own / self.speech if self.speech else None for name, own in parts.items()}
        return shares | {"der": self.der}

    @property
    def wrong_word_rate(self) -> float | None:
        return self.wrong_words / self.words if self.words else None


def speaker_errors(
    reference: Sequence[SpeakerTurn],
    hypothesis: Sequence[SpeakerTurn],
    words: Sequence[tuple[Word, str]] = (),
    collar: Seconds = COLLAR,
) -> SpeakerErrors:
    """Score turns, and words with their speakers, under the best pairing of the two sides' names.

    >>> truth = [SpeakerTurn(0, 6, "Ana"), SpeakerTurn(6, 10, "Ben")]
    >>> speaker_errors(truth, [SpeakerTurn(0, 10, "1")], collar=0).der
    0.4
    """
    from pyannote.core import Segment, Timeline
    from pyannote.metrics.diarization import DiarizationErrorRate

    whole = Timeline([Segment(0, max((turn.end for turn in (*reference, *hypothesis)), default=0))])
    # Its collar is the width of both sides together.
    parts = DiarizationErrorRate(collar=2 * collar).compute_components(
        _annotation(reference), _annotation(hypothesis), uem=whole
    )
    seconds = (parts[name] for name in ("total", "missed detection", "false alarm", "confusion"))
    speech, missed, false_alarm, confusion = (round(float(one), 3) for one in seconds)
    true, found = (len({turn.speaker for turn in turns}) for turns in (reference, hypothesis))
    scored, wrong = _word_counts(reference, words)
    return SpeakerErrors(speech, missed, false_alarm, confusion, scored, wrong, true, found)


def _annotation(turns: Sequence[SpeakerTurn]) -> Any:
    from pyannote.core import Annotation, Segment

    annotation = Annotation()
    for n, (start, end, speaker) in enumerate(turns):
        annotation[Segment(start, end), n] = speaker
    # Nobody speaks twice at once.
    return annotation.support()


def _word_counts(
    reference: Sequence[SpeakerTurn], words: Sequence[tuple[Word, str]]
) -> tuple[int, int]:
    """Count the words that lie in a turn, and those of them whose speaker is not speaking."""
    from scipy.optimize import linear_sum_assignment

    timed = sorted((middle(word), speaker) for word, speaker in words)
    speaking: dict[int, set[str]] = {}
    for start, end, speaker in reference:
        for n in range(bisect_left(timed, (start, "")), bisect_left(timed, (end, ""))):
            speaking.setdefault(n, set()).add(speaker)
    pairs = Counter((true, timed[n][1]) for n, own in speaking.items() for true in own)
    if not pairs:
        return 0, 0
    true, found = (sorted(set(side)) for side in zip(*pairs, strict=True))
    table = np.array([[pairs[one, other] for other in found] for one in true])
    right = table[linear_sum_assignment(table, maximize=True)].sum()
    return len(speaking), len(speaking) - int(right)
