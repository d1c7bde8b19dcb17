"""The systems that take one search's best words."""

from transcription.lm.mixture import Mixture
from transcription.recognisers.output import best_path, words_of
from transcription.systems.evidence import Evidence
from transcription.words import Hypothesis


def greedy(evidence: Evidence) -> list[Hypothesis]:
    return [words_of(output.greedy) for output in evidence.outputs]


def generic(evidence: Evidence) -> list[Hypothesis]:
    assert evidence.knowledge.generic
    return _best(evidence, evidence.knowledge.only(evidence.knowledge.generic))


def domain(evidence: Evidence) -> list[Hypothesis]:
    assert evidence.knowledge.domain
    return _best(evidence, evidence.knowledge.only(evidence.knowledge.domain))


def interpolated(evidence: Evidence) -> list[Hypothesis]:
    return _best(evidence, evidence.knowledge.mixture)


def _best(evidence: Evidence, mixture: Mixture) -> list[Hypothesis]:
    return [words_of(best_path(utterances)) for utterances in evidence.search(mixture)]
