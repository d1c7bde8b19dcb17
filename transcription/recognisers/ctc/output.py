from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import exp, inf

import numpy as np
from numpy.typing import NDArray

from transcription.audio import Samples
from transcription.audio.chunks import Timeline
from transcription.recognisers.ctc.alignment import align
from transcription.recognisers.ctc.vocabulary import Vocabulary
from transcription.recognisers.output import AcousticOutput, Arc, WordPath
from transcription.words import Seconds, Word

# An utterance ends at a pause this long, once it has lasted long enough to be worth a row.
PAUSE: Seconds = 0.2
SHORTEST_UTTERANCE: Seconds = 1.5
LONGEST_UTTERANCE: Seconds = 5
# Lower scores change nothing, and equal ones compress well.
FLOOR = -30


class CtcOutput(AcousticOutput):
    """Each token's log-probability in each frame."""

    def __init__(self, timeline: Timeline, scores: np.ndarray, vocabulary: Vocabulary) -> None:
        self.timeline = timeline
        # Rounded as they are stored, so that a saved output decodes exactly as a new one does.
        self.scores: Samples = np.maximum(scores, FLOOR).astype(np.float16).astype(np.float32)
        self._vocabulary = vocabulary
        self._frame: Seconds = timeline.seconds / len(scores)

    @cached_property
    def greedy(self) -> WordPath:
        paths = (self.align_tokens(self.best_tokens(a, b), a, b) for a, b in self.utterances)
        return tuple(arc for path in paths for arc in path or ())

    @cached_property
    def utterances(self) -> list[tuple[int, int]]:
        """Return ranges of frames that end in pauses. Short ones make a beam faster and wider."""
        count = len(self.scores)
        path = self.align_tokens(self.best_tokens(0, count), 0, count) or ()
        cuts = [0]
        words = [(arc.word, arc.start) for arc in path if arc.word]
        for (before, _), (after, first_token) in pairwise(words):
            length, pause = before.end - cuts[-1] * self._frame, after.start - before.end
            if length > SHORTEST_UTTERANCE and pause > PAUSE * (2 - length / LONGEST_UTTERANCE) / 2:
                # Just before the next word and any "¿" that opens it: the mark that ends this
                # word may come anywhere in the pause.
                cuts.append(
                    self._cut_before(self._frame_at(first_token), self._frame_at(before.end))
                )
        return list(pairwise([*cuts, count]))

    def best_tokens(self, first: int, last: int) -> list[int]:
        """Decode a range of frames greedily, without blanks or repeats."""
        path = self._frame_labels[first:last]
        changes = np.diff(path, prepend=-1) != 0
        return list(path[changes & (path != self._vocabulary.blank)].tolist())

    def force_align(self, texts: Sequence[str], start: Seconds, end: Seconds) -> WordPath | None:
        if not (spelling := self._vocabulary.spell(texts)):
            return None
        return self._align(*spelling, self._frame_at(start), self._frame_at(end))

    def align_tokens(self, tokens: list[int], first: int, last: int) -> WordPath | None:
        """Time and score tokens against a range of frames. Return None if they cannot fit."""
        return self._align(tokens, self._vocabulary.words(tokens), first, last)

    def arrays(self) -> dict[str, np.ndarray]:
        return {"scores": self.scores.astype(np.float16)}

    @cached_property
    def _frame_labels(self) -> NDArray[np.int64]:
        return np.asarray(self.scores.argmax(1))

    def _cut_before(self, word_start: int, pause_start: int) -> int:
        """Return the middle of the blank frames that lead up to a word."""
        first = word_start
        while first > pause_start and self._frame_labels[first - 1] == self._vocabulary.blank:
            first -= 1
        return (first + word_start + 1) // 2

    def _frame_at(self, time: Seconds) -> int:
        return round(time / self._frame)

    def _align(
        self, tokens: list[int], words: list[tuple[str, int]], first: int, last: int
    ) -> WordPath | None:
        aligned = align(self.scores[first:last], np.array(tokens, np.int64))
        starts, ends, peaks, totals = (array.tolist() for array in aligned)
        if totals[-1] == -inf:
            return None

        def time(frame: int) -> Seconds:
            return (first + frame) * self._frame

        if not words:
            return (Arc(time(0), time(last - first), None, totals[-1]),)
        edges = [0, *accumulate(length for _, length in words)]
        nodes = [0, *(starts[edge] for edge in edges[1:-1]), last - first]
        arcs = []
        for n, (text, _) in enumerate(words):
            own = range(edges[n], edges[n + 1])
            sounds = [index for index in own if self._vocabulary.is_sound(tokens[index])] or own
            confidence = exp(min(peaks[index] for index in sounds))
            word = Word(text, time(starts[sounds[0]]), time(ends[sounds[-1]]), confidence)
            acoustic = totals[nodes[n + 1]] - totals[nodes[n]]
            arcs.append(Arc(time(nodes[n]), time(nodes[n + 1]), word, acoustic))
        return tuple(arcs)
