from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from transcription.audio import Samples
from transcription.chunks import SPEECH, Chunk, Timeline, best_pause
from transcription.hearing import Candidate, Hearing, NBest, texts_of
from transcription.recognisers.base import Recogniser, sample_speech
from transcription.recognisers.whisper.checkpoint import Checkpoint
from transcription.recognisers.whisper.decoding import Decoded, begin, decode, log_softmax
from transcription.recognisers.whisper.features import log_mel
from transcription.recognisers.whisper.forks import find_forks
from transcription.recognisers.whisper.hearing import WhisperHearing
from transcription.recognisers.whisper.timing import timed_words, word_spans
from transcription.runtime.network import Blueprints, State, load_networks
from transcription.systems.weights import FOR_WHISPER, Weights
from transcription.voice import FRAME_SECONDS
from transcription.words import Hypothesis, Seconds

if TYPE_CHECKING:
    from transcription.lm.mixture import Mixture

LONGEST_WORD: Seconds = 1.0
LONGEST_UNHEARD: Seconds = 1.5
SHORTEST_TO_SPLIT: Seconds = 6


class WhisperRecogniser(Recogniser):
    longest_chunk = 30
    batch_size = 8
    punctuates = True
    weights = FOR_WHISPER

    def __init__(self, source: str, folder: Path) -> None:
        self.checkpoint = Checkpoint(folder)
        self._encoder, self._decoder = load_networks(
            folder, ["encoder", "decoder"], partial(self._blueprints, source)
        )

    def hear(self, chunks: Sequence[Chunk], language: str, alternatives: bool) -> list[Hearing]:
        return list(self._hear(chunks, language, alternatives, tries=3))

    def language_scores(self, chunks: Sequence[Chunk]) -> dict[str, float]:
        """Each language's mean probability over the chunks."""
        logits, _, _ = begin(self._decoder, self._encode(chunks), [self.checkpoint.start])
        scores = np.exp(log_softmax(logits[:, 0, self.checkpoint.language_tokens])).mean(0)
        return dict(zip(self.checkpoint.languages, scores.tolist(), strict=True))

    def restore(self, timeline: Timeline, arrays: Mapping[str, np.ndarray]) -> Hearing:
        return WhisperHearing.restore(timeline, arrays)

    def search(
        self, hearings: Sequence[Hearing], model: "Mixture", weights: Weights
    ) -> list[list[NBest]]:
        from transcription.systems.judge import Judge

        judge = Judge(
            model,
            replace(weights, word_model=weights.search_model, word_bonus=weights.search_bonus),
        )
        results = []
        for hearing in cast(Sequence[WhisperHearing], hearings):
            heard, done = texts_of(hearing.greedy), 0
            ranked = []
            for readings in hearing.utterances():
                before, after = heard[:done], heard[done + len(readings[0]) :]
                done += len(readings[0])
                scores = judge.compare(readings, before, after)
                candidates = map(Candidate, readings, scores)
                ranked.append(sorted(candidates, key=lambda candidate: -candidate.score))
            results.append(ranked)
        return results

    def _hear(
        self, chunks: Sequence[Chunk], language: str, alternatives: bool, tries: int
    ) -> list[WhisperHearing]:
        """Decode each chunk; where Whisper skipped speech or looped, decode its two parts again."""
        prompt = self.checkpoint.prompt(language)
        hearings: dict[int, WhisperHearing] = {}
        cuts: dict[int, int] = {}
        for row, decoded, state in decode(
            self._decoder, self._encode(chunks), prompt, self.checkpoint
        ):
            timeline = chunks[row].timeline
            spans = word_spans(decoded.tokens, self.checkpoint, language)
            if not spans or _is_not_speech(decoded, timeline):
                hearings[row] = WhisperHearing(timeline, [], [])
                continue
            words = timed_words(decoded, spans, timeline, self.checkpoint)
            forks = []
            if tries > 1 and (cut := _where_to_retry(words, decoded.stuck, timeline)):
                cuts[row] = cut
            elif alternatives:
                forks = find_forks(
                    self._decoder, state, decoded, spans, len(prompt), self.checkpoint
                )
            hearings[row] = WhisperHearing(timeline, words, forks)
        for row, cut in cuts.items():
            parts = [chunks[row][:cut], chunks[row][cut:]]
            first, second = self._hear(parts, language, alternatives, tries - 1)
            hearings[row] = first.followed_by(second, chunks[row].timeline)
        return [hearings[row] for row in range(len(chunks))]

    def _encode(self, chunks: Sequence[Chunk]) -> list[State]:
        return self._encoder([np.array([self._features(chunk.samples) for chunk in chunks])])[1]

    def _features(self, samples: Samples) -> Samples:
        return log_mel(samples, self.checkpoint.filters)

    def _blueprints(self, source: str) -> Blueprints:
        from transcription.recognisers.whisper.networks import blueprints

        features = self._features(sample_speech())[None]
        return blueprints(source, features, self.checkpoint.prompt("en"))


def _is_not_speech(decoded: Decoded, timeline: Timeline) -> bool:
    return decoded.no_speech > 0.6 and float(np.mean(decoded.scores)) < -1


def _where_to_retry(words: Hypothesis, stuck: bool, timeline: Timeline) -> int | None:
    """The frame to cut at, if the words do not account for the speech."""
    if timeline.seconds < SHORTEST_TO_SPLIT:
        return None
    unheard = timeline.speech > SPEECH
    for word in words:
        end = min(word.end, word.start + LONGEST_WORD + 0.3 * sum(map(str.isdigit, word.text)))
        unheard[int(word.start / FRAME_SECONDS) : int(end / FRAME_SECONDS) + 1] = False
    width = int(2 * LONGEST_UNHEARD / FRAME_SECONDS)
    if not stuck and np.convolve(unheard, np.ones(width), "valid").max() < width / 2:
        return None
    return best_pause(timeline.speech, len(unheard) // 4, len(unheard) * 3 // 4)
