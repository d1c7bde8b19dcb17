"""A transcriber whose job can be interrupted without losing its searches."""

import json
from typing import Any

from bnsite.jobs.attempt import Attempt
from transcription.lm.glossary import Name
from transcription.systems.evidence import Evidence
from transcription.transcriber import SearchResult, Transcriber
from transcription.words import Hypothesis, Origin, Word


class ResumableTranscriber(Transcriber):
    def __init__(self, plain: Transcriber, attempt: Attempt, inputs: object) -> None:
        """`inputs` stand for the acoustic pass and the text: all else that a search depends on."""
        super().__init__(plain.recogniser, plain.knowledge, plain.system, plain.learns_names)
        self._plain, self._attempt, self._inputs = plain, attempt, inputs

    def search(self, evidence: Evidence, with_alternatives: bool) -> SearchResult:
        def make() -> bytes:
            result = self._plain.search(evidence, with_alternatives)
            names = [(name.text, name.weight) for name in result.names]
            rows = [result.hypotheses, result.alternatives, *names]
            return json.dumps(rows, default=float).encode()

        chunks = [(float(one.timeline.start), float(one.timeline.end)) for one in evidence.outputs]
        inputs = self._inputs, self.system, with_alternatives, chunks
        # The archive may have learnt more since. A batch keeps the names that it was searched with.
        hypotheses, alternatives, *names = json.loads(self._attempt.remembered(inputs, make))
        used = [Name(text, weight=weight) for text, weight in names]
        return SearchResult(list(map(_words, hypotheses)), _words(alternatives), used)


def _words(rows: list[list[Any]]) -> Hypothesis:
    return [word._replace(origin=Origin(word.origin)) for word in map(Word._make, rows)]
