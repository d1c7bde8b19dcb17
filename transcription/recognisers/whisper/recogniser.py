from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from transcription.audio import RATE, Samples
from transcription.audio.chunks import Chunk, Timeline
from transcription.lm.weights import FOR_WHISPER, FOR_WHISPER_IN_ENGLISH, Weights
from transcription.recognisers.base import Recogniser, sample_speech
from transcription.recognisers.output import AcousticOutput, Candidate, NBest, texts_of
from transcription.recognisers.whisper.branches import find_branches
from transcription.recognisers.whisper.checkpoint import Checkpoint
from transcription.recognisers.whisper.decoding import Decoded, decode
from transcription.recognisers.whisper.features import log_mel
from transcription.recognisers.whisper.language_id import Spans, language_probabilities
from transcription.recognisers.whisper.output import WhisperOutput
from transcription.recognisers.whisper.timing import timed_words, word_spans
from transcription.runtime.network import Blueprints, State, load_networks

if TYPE_CHECKING:
    from transcription.lm.mixture import Mixture


class WhisperRecogniser(Recogniser):
    longest_chunk = 30
    batch_size = 8
    punctuates = True
    weights = FOR_WHISPER_IN_ENGLISH

    def __init__(self, source: str, folder: Path) -> None:
        self.checkpoint = Checkpoint(folder)
        self._encoder, self._decoder = load_networks(
            folder, ["encoder", "decoder"], partial(self._blueprints, source)
        )

    def knows(self, language: str) -> bool:
        return language in (self.checkpoint.languages or ["en"])

    def weights_for(self, language: str) -> Weights:
        return self.weights if language == "en" else FOR_WHISPER

    def infer(
        self, chunks: Sequence[Chunk], language: str, with_alternatives: bool
    ) -> list[AcousticOutput]:
        prompt, memory = self.checkpoint.prompt(language), self._encode(chunks)
        phrases = [chunk.timeline.phrases for chunk in chunks]
        # Before decoding, which rearranges the memory.
        languages = self._languages(memory, phrases) if self.checkpoint.languages else None
        outputs: dict[int, AcousticOutput] = {}
        for row, decoded, state in decode(self._decoder, memory, prompt, self.checkpoint):
            timeline, words, branches = chunks[row].timeline, [], []
            spans = word_spans(decoded.tokens, self.checkpoint, language)
            if spans and not _is_not_speech(decoded):
                words = timed_words(decoded, spans, timeline, self.checkpoint)
            if words and with_alternatives:
                branches = find_branches(
                    self._decoder, state, decoded, spans, len(prompt), self.checkpoint
                )
            outputs[row] = WhisperOutput(timeline, words, branches)
            outputs[row].is_looping = decoded.is_looping
            outputs[row].languages = languages[row] if languages else None
        return [outputs[row] for row in range(len(chunks))]

    def identify(self, chunks: Sequence[Chunk], spans: Sequence[Spans]) -> list[Samples]:
        """Return the probability of each language, in each range of frames of each chunk."""
        return self._languages(self._encode(chunks), spans)

    def restore(self, timeline: Timeline, arrays: Mapping[str, np.ndarray]) -> AcousticOutput:
        return WhisperOutput.restore(timeline, arrays)

    def search(
        self, outputs: Sequence[AcousticOutput], model: Mixture, weights: Weights
    ) -> list[list[NBest]]:
        from transcription.recognisers.language_scorer import LanguageScorer

        scorer = LanguageScorer(
            model,
            replace(weights, word_model=weights.search_model, word_bonus=weights.search_bonus),
        )
        results = []
        for output in cast(Sequence[WhisperOutput], outputs):
            heard, done = texts_of(output.greedy), 0
            ranked = []
            for paths in output.utterances():
                before, after = heard[:done], heard[done + len(paths[0]) :]
                done += len(paths[0])
                scores = scorer.compare(paths, before, after)
                candidates = map(Candidate, paths, scores, strict=True)
                ranked.append(sorted(candidates, key=lambda candidate: -candidate.score))
            results.append(ranked)
        return results

    def _languages(self, memory: Sequence[State], spans: Sequence[Spans]) -> list[Samples]:
        return language_probabilities(self._decoder, memory, spans, self.checkpoint)

    def _encode(self, chunks: Sequence[Chunk]) -> list[State]:
        return self._encoder([np.array([self._features(chunk.samples) for chunk in chunks])])[1]

    def _features(self, samples: Samples) -> Samples:
        return log_mel(samples, self.checkpoint.filters)

    def _blueprints(self, source: str) -> Blueprints:
        from transcription.recognisers.whisper.networks import blueprints

        # A full window. The large models use frames of padding as scratch space, and which
        # ones turns on rounding, so those would fail the check without changing a word.
        features = self._features(np.resize(sample_speech(), int(self.longest_chunk * RATE)))[None]
        return blueprints(source, features, self.checkpoint.prompt("en"))


def _is_not_speech(decoded: Decoded) -> bool:
    return decoded.no_speech > 0.6 and float(np.mean(decoded.scores)) < -1
