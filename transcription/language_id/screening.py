"""Screen for phrases that may be in another language. False alarms are dropped later."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np

from transcription.audio.chunks import SPEECH, joined
from transcription.audio.levels import FRAME_SECONDS
from transcription.languages.names import CODES
from transcription.languages.relatives import merge_relatives
from transcription.recognisers.acoustic_model import ChunkOutput
from transcription.recognisers.output import AcousticOutput, words_of
from transcription.words import Seconds, within

if TYPE_CHECKING:
    from transcription.recognisers.whisper.recogniser import WhisperRecogniser

# In log-probability: what it costs to leave or return to the main language, and to go from one
# other language to the next; and the lowest score for one phrase.
SWITCH, BETWEEN_OTHERS, FLOOR = 0.7, 3, -6
# A phrase often shows that it is foreign but not in what, so each language gets this share of that.
ANY_OTHER = 0.15
# A shorter phrase gets less weight.
FULL_WEIGHT: Seconds = 2
# No recogniser's words come more slowly than this in a language that it knows.
SLOWEST = 1.5


def likeliest_languages(outputs: Sequence[AcousticOutput], main: str) -> list[list[str]]:
    """Find the language of each phrase of each output by Viterbi decoding, with "" for `main`."""
    home = CODES.index(main)
    costs = np.full((len(CODES), len(CODES)), float(BETWEEN_OTHERS))
    costs[home, :] = costs[:, home] = SWITCH
    np.fill_diagonal(costs, 0)
    # A batch may begin or end inside a stretch, so nothing is charged there.
    totals, origins = np.zeros(len(CODES)), []
    for output in outputs:
        for row, (first, last) in zip(_rows(output, main), output.timeline.phrases, strict=True):
            ways = totals - costs
            origins.append(ways.argmax(1))
            weight = min((last - first) * FRAME_SECONDS / FULL_WEIGHT, 1)
            totals = ways.max(1) + weight * np.log(np.maximum(row, np.exp(FLOOR)))
    path = [int(totals.argmax())]
    for origin in origins[:0:-1]:
        path.append(origin[path[-1]])
    codes = ["" if state == home else CODES[state] for state in reversed(path)]
    edges = [0, *accumulate(len(output.timeline.phrases) for output in outputs)]
    return [codes[first:last] for first, last in pairwise(edges)]


def _rows(output: AcousticOutput, main: str) -> np.ndarray:
    is_main = np.equal(CODES, main)
    if output.languages is not None:
        rows = merge_relatives(output.languages, main)
        return np.where(is_main, rows, rows + ANY_OTHER * (1 - rows[:, is_main]))
    # Where nobody has asked, there was no reason to.
    return np.tile(is_main, (len(output.timeline.phrases), 1)).astype(float)


def identify_doubtful_phrases(
    results: Sequence[ChunkOutput], detector: WhisperRecogniser, main: str
) -> None:
    """Set `languages` on the outputs that may hold another language, if their model cannot tell.

    The most doubtful phrases are packed into one chunk. If one of them is foreign, its own chunk is
    asked about whole, and so is any that the stretch runs on into.
    """
    while waiting := [n for n, one in enumerate(results) if one.output.languages is None]:
        is_little = (
            sum(results[n].chunk.timeline.seconds for n in waiting) <= detector.longest_chunk
        )
        found = (
            waiting if is_little else _chunks_with_foreign_phrases(results, waiting, detector, main)
        )
        if not found:
            return
        while found:
            chunks = [results[n].chunk for n in found]
            rows = detector.identify(chunks, [chunk.timeline.phrases for chunk in chunks])
            for n, own in zip(found, rows, strict=True):
                results[n].output.languages = own
            sides = {
                n + step
                for n, own in zip(found, rows, strict=True)
                for step, row in ((-1, 0), (1, -1))
                if _is_foreign(own, main)[row]
            }
            found = [n for n in waiting if n in sides and results[n].output.languages is None]


def _chunks_with_foreign_phrases(
    results: Sequence[ChunkOutput], waiting: list[int], detector: WhisperRecogniser, main: str
) -> list[int]:
    doubts = sorted(
        (_phrase_confidence(results[n].output, first, last), n, first, last)
        for n in waiting
        for first, last in results[n].chunk.timeline.phrases
    )
    ends = accumulate(last - first for _, _, first, last in doubts)
    limit = detector.longest_chunk / FRAME_SECONDS
    asked = sorted(
        (n, first, last)
        for (_, n, first, last), end in zip(doubts, ends, strict=True)
        if end <= limit
    )
    spans = list(pairwise([0, *accumulate(last - first for _, first, last in asked)]))
    packed = joined([results[n].chunk[first:last] for n, first, last in asked])
    marks = _is_foreign(detector.identify([packed], [spans])[0], main)
    return sorted({n for (n, _, _), is_foreign in zip(asked, marks, strict=True) if is_foreign})


def _phrase_confidence(output: AcousticOutput, first: int, last: int) -> float:
    """Return the mean confidence of a phrase's words, with those that it seems to lack as zero."""
    words = words_of(output.greedy)
    own = words[within(words, first * FRAME_SECONDS, last * FRAME_SECONDS)]
    speech = float((output.timeline.speech[first:last] > SPEECH).sum()) * FRAME_SECONDS
    # So little speech tells nothing either way.
    if speech < 1:
        return 1
    return sum(word.confidence for word in own) / max(len(own), SLOWEST * speech)


def _is_foreign(rows: np.ndarray, main: str) -> np.ndarray:
    rows = merge_relatives(rows, main)
    return np.asarray(rows.max(1) > np.exp(2 * SWITCH) * rows[:, CODES.index(main)])
