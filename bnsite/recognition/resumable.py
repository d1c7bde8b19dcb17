"""A transcriber whose job can be interrupted without losing its searches."""

import json
from typing import Any

from bnsite.jobs.attempt import Attempt
from transcription.systems.evidence import Evidence
from transcription.transcriber import SearchResult, Transcriber
from transcription.words import Hypothesis, Origin, Word


class ResumableTranscriber(Transcriber):
    def __init__(self, plain: Transcriber, attempt: Attempt, inputs: object) -> None:
        """`inputs` stand for the acoustic pass and the text: all else that a search depends on."""
        super().__init__(plain.recogniser, plain.knowledge, plain.system)
        self._plain, self._attempt, self._inputs = plain, attempt, inputs

    def search(self, evidence: Evidence, with_alternatives: bool) -> SearchResult:
        def make() -> bytes:
            result = self._plain.search(evidence, with_alternatives)
            return json.dumps(result, default=float).encode()

        chunks = [(float(one.timeline.start), float(one.timeline.end)) for one in evidence.outputs]
        inputs = self._inputs, self.system, with_alternatives, chunks
        hypotheses, alternatives = json.loads(self._attempt.remembered(inputs, make))
        return SearchResult(list(map(_words, hypotheses)), _words(alternatives))


def _words(rows: list[list[Any]]) -> Hypothesis:
    return [word._replace(origin=Origin(word.origin)) for word in map(Word._make, rows)]
