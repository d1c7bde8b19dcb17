from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import exp

import numpy as np

from transcription.audio import Samples
from transcription.audio.chunks import Timeline
from transcription.recognisers.ctc.output import SHORTEST_UTTERANCE
from transcription.recognisers.output import AcousticOutput, Arc, WordPath
from transcription.recognisers.tdt.alignment import align
from transcription.recognisers.tdt.transducer import Prediction, Step, Transducer, is_stuck
from transcription.words import Seconds, Word

# Words can share a frame. Each then gets this long, and their arcs start an instant apart.
SHORTEST_WORD: Seconds = 0.02
INSTANT: Seconds = 0.001


def packed(frames: Samples) -> dict[str, np.ndarray]:
    """Round the encoder's frames to 256 levels in each channel, which is how they are kept."""
    lowest = frames.min(0)
    spacing = np.maximum(frames.max(0) - lowest, 1e-6) / 255
    levels = np.rint((frames - lowest) / spacing).astype(np.uint8)
    return {"levels": levels, "lowest": lowest, "spacing": spacing}


def unpacked(arrays: Mapping[str, np.ndarray]) -> Samples:
    return np.asarray(arrays["levels"] * arrays["spacing"] + arrays["lowest"], np.float32)


class TdtOutput(AcousticOutput):
    """The encoder's frames, and the greedy path through them.

    A transducer's scores depend on the tokens before, so other words are scored when asked for.
    """

    def __init__(
        self, timeline: Timeline, arrays: Mapping[str, np.ndarray], model: Transducer
    ) -> None:
        self.timeline, self._model = timeline, model
        self._arrays = {name: arrays[name] for name in ("levels", "lowest", "spacing", "steps")}
        self.steps = [Step(*map(int, row[:3]), *row[3:]) for row in self._arrays["steps"].tolist()]
        self.is_looping = any(is_stuck(self.steps, n + 1) for n in range(len(self.steps)))

    @cached_property
    def frames(self) -> Samples:
        return unpacked(self._arrays)

    @cached_property
    def greedy(self) -> WordPath:
        return tuple(arc for own in self.utterances for arc in self.path(self.steps[own], own))

    @cached_property
    def utterances(self) -> list[slice]:
        """Return ranges of the greedy steps. Short ones make a beam faster and wider.

        Each ends with a blank between two words, so a path that leaves its last token out pays for
        that, and the next word is out of its reach.
        """
        spoken = [n for n, step in enumerate(self.steps) if step.token != self._model.blank]
        words = self._model.vocabulary.words(self.tokens(slice(None)))
        cuts = [0]
        for edge in accumulate(length for _, length in words[:-1]):
            pause = range(spoken[edge - 1] + 1, spoken[edge])
            length = self.steps[pause.start].frame - self.steps[cuts[-1]].frame
            if pause and length * self._model.frame > SHORTEST_UTTERANCE:
                # Late in the pause, since the mark that ends the word may come anywhere in it.
                cuts.append(pause[-2:][0] + 1)
        return [slice(*ends) for ends in pairwise([*cuts, len(self.steps)])]

    def tokens(self, steps: slice) -> list[int]:
        """Return the tokens of some greedy steps."""
        return [step.token for step in self.steps[steps] if step.token != self._model.blank]

    def prediction_before(self, utterance: slice) -> Prediction:
        return self._predictions[len(self.tokens(slice(utterance.start)))]

    def frames_of(self, utterance: slice) -> range:
        """Return the frames in which an utterance's tokens can be emitted."""
        is_last = utterance.stop == len(self.steps)
        end = len(self.frames) if is_last else self.steps[utterance.stop - 1].frame + 1
        return range(self.steps[utterance.start].frame, end)

    def path(self, steps: Sequence[Step], utterance: slice) -> WordPath:
        """Turn some steps through an utterance into timed words."""
        tokens = [step.token for step in steps if step.token != self._model.blank]
        start, end = (self._time_of(step) for step in (utterance.start, utterance.stop))
        return self._arcs(steps, self._model.vocabulary.words(tokens), start, end)

    def force_align(self, texts: Sequence[str], start: Seconds, end: Seconds) -> WordPath | None:
        if end <= start or not (spelling := self._model.vocabulary.spell(texts)):
            return None
        middles, counts = self._greedy_words
        before = self._predictions[counts[bisect(middles, start)]]
        first, last = (round(time / self._model.frame) for time in (start, end))
        steps = align(self._model, self.frames, before, spelling.tokens, first, last)
        return self._arcs(steps, spelling.words, start, end) if steps else None

    def arrays(self) -> dict[str, np.ndarray]:
        return self._arrays

    @cached_property
    def _predictions(self) -> list[Prediction]:
        return self._model.follow(self._model.start, self.tokens(slice(None)))

    @cached_property
    def _greedy_words(self) -> tuple[list[Seconds], list[int]]:
        """Return the middle of each greedy word's arc, and the number of tokens before each."""
        words = self._model.vocabulary.words(self.tokens(slice(None)))
        middles = [(arc.start + arc.end) / 2 for arc in self.greedy if arc.word]
        return middles, [0, *accumulate(length for _, length in words)]

    def _time_of(self, step: int) -> Seconds:
        frame = self.steps[step].frame if step < len(self.steps) else len(self._arrays["levels"])
        return frame * self._model.frame

    def _arcs(
        self, steps: Sequence[Step], words: list[tuple[str, int]], start: Seconds, end: Seconds
    ) -> WordPath:
        if not words:
            return (Arc(start, end, None, sum(step.score for step in steps)),)
        spoken = [n for n, step in enumerate(steps) if step.token != self._model.blank]
        edges = [0, *(spoken[n] for n in accumulate(length for _, length in words[:-1]))]
        inner = [steps[edge].frame * self._model.frame for edge in edges[1:]]
        nodes = _increasing([start, *inner, end])
        arcs, earliest = [], 0.0
        for (text, _), (first, last), times in zip(
            words, pairwise([*edges, len(steps)]), pairwise(nodes), strict=True
        ):
            word = self._word(text, steps[first:last], earliest)
            arcs.append(Arc(*times, word, sum(step.score for step in steps[first:last])))
            earliest = word.end
        return tuple(arcs)

    def _word(self, text: str, steps: Sequence[Step], earliest: Seconds) -> Word:
        """Time a word as NeMo does: from its first token to the end of its last with a sound."""
        model = self._model
        spoken = [step for step in steps if step.token != model.blank]
        sounds = [step for step in spoken if model.vocabulary.is_sound(step.token)] or spoken
        first = next(step for step in spoken if not model.vocabulary.is_special(step.token))
        start = max(first.frame * model.frame, earliest)
        # An RNN-T has no durations, and its tokens take a frame each.
        duration = sounds[-1].duration if any(model.durations) else 1
        end = min((sounds[-1].frame + duration) * model.frame, self.timeline.seconds)
        confidence = exp(min(step.token_score for step in sounds))
        return Word(text, start, max(end, start + SHORTEST_WORD), confidence)


def _increasing(times: list[Seconds]) -> list[Seconds]:
    """Part the inner times from their neighbours. A lattice would skip an arc of no length."""
    gap = min(INSTANT, (times[-1] - times[0]) / len(times))
    for n in range(1, len(times) - 1):
        times[n] = max(times[n], times[n - 1] + gap)
    for n in range(len(times) - 2, 0, -1):
        times[n] = min(times[n], times[n + 1] - gap)
    return times
