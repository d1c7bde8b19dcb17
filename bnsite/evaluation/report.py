"""Score a comparison's trials, and put its report together."""

from collections import Counter
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from math import log
from typing import Any

from bnsite.evaluation.boundary_scores import CAPTION, RECOGNISED, BoundaryScores
from bnsite.evaluation.clock import with_times
from bnsite.evaluation.columns import pack_pairs
from bnsite.evaluation.conditions import with_conditions
from bnsite.evaluation.models import Alignment, Comparison
from bnsite.evaluation.plan import ComparedSystem, Plan, Trial
from bnsite.evaluation.retrieval import Retrieval
from bnsite.evaluation.scope import Scope
from bnsite.evaluation.speaker_scores import SpeakerScores
from bnsite.evaluation.verdict import verdict
from bnsite.evaluation.word_scores import BLOCK, ENOUGH_RECORDINGS, Weight, WordScores, names_in
from transcription.formats.clock import CAPTION_FORMATS
from transcription.lm.glossary import parse_glossary
from transcription.scoring.measures import reference_texts
from transcription.scoring.network import NetworkBuilder
from transcription.scoring.normalisers import get_normaliser, own_normaliser
from transcription.scoring.pairing import Pair, aligned
from transcription.scoring.statistics import pairwise_p

# For IDF, a document is this many words of a reference.
DOCUMENT = 100


class Scorer:
    def __init__(self, comparison: Comparison, systems: list[ComparedSystem], scope: Scope) -> None:
        self._comparison, self._systems, self._plan = comparison, systems, Plan(**comparison.plan)
        self._scores = [WordScores() for _ in systems]
        self._for_boundaries = set(scope.for_boundaries)
        text = RECOGNISED if any(one.original for one in scope.for_boundaries) else CAPTION
        self._boundaries = BoundaryScores(self._plan, scope.outside_segmenters, text)
        self._speakers = SpeakerScores(scope.for_speakers, scope.outside_diarisers)
        self._retrieval = Retrieval(self._plan.queries, self._normalise)
        self._recordings: list[dict[str, Any]] = []
        self._languages: set[str] = set()
        # The systems that gave more than one reading of a word.
        self._hedging: set[str] = set()
        self._documents, self._document_counts = 0, Counter[str]()
        glossary = parse_glossary(comparison.collection.glossary.splitlines(), "the glossary")
        self._glossary = [name.text for name in glossary]
        self._words_of = cache(
            lambda texts, code: {w for t in texts for w in self._normalise(t, code)}
        )

    def builder(self, language: str) -> NetworkBuilder:
        return NetworkBuilder(self._normaliser(language), language)

    def add(self, trial: Trial) -> None:
        if trial.recording in self._for_boundaries:
            self._boundaries.add(trial)
        self._speakers.add(trial.recording)
        if not (trial.reference and trial.outputs):
            return
        for compared, own in zip(self._systems, trial.outputs, strict=True):
            if any(not isinstance(part, str) for u in own.utterances for part in u.parts):
                self._hedging.add(compared.name)
        build = self.builder(trial.language.code)
        whole = build(trial.reference.utterances)
        alignments = [aligned(trial.reference, own, build, whole) for own in trial.outputs]
        alignments = with_conditions(_timed(alignments, trial), trial.recording)
        self._count(trial, alignments)
        Alignment.objects.bulk_create(
            (
                Alignment(
                    comparison=self._comparison,
                    recording=trial.recording,
                    system=n,
                    pairs=pack_pairs(own),
                )
                for n, own in enumerate(alignments)
            ),
            update_conflicts=True,
            update_fields=["pairs"],
            unique_fields=["comparison", "recording", "system"],
        )
        if self._plan.queries:
            self._retrieval.add(trial, alignments)

    def report(
        self, notes: list[str], sweeps: list[dict[str, Any]], provenance: dict[str, Any]
    ) -> dict[str, Any]:
        weights: dict[str, Weight] = {"idf": self._idf}
        typed = tuple(self._plan.keywords or self._glossary)
        if keywords := {word for code in self._languages for word in self._words_of(typed, code)}:
            weights["keywords"] = lambda word: word in keywords
        scores = self._retrieval.figures(self._idf) if self._plan.queries else None
        retrieval, fitted = scores or (None, {})
        if fitted:
            weights["fitted"] = lambda word: fitted.get(word) or self._idf(word)
        notes = [
            *notes,
            *self._boundaries.notes(),
            *self._speakers.notes(),
            *self._retrieval.notes(),
        ]
        notes += (
            f"The output of {name} has alternatives or optional words. The best reading of each "
            f"is scored, which flatters it."
            for name in sorted(self._hedging)
        )

        blocks = sorted({key for own in self._scores for key in own.blocks})
        units = [own.units(blocks) for own in self._scores]
        systems = [
            asdict(compared) | own.figures(own_units, weights)
            for compared, own, own_units in zip(self._systems, self._scores, units, strict=True)
            if self._recordings
        ]
        is_by_recording = len(self._recordings) >= ENOUGH_RECORDINGS
        unit = "recordings" if is_by_recording else f"blocks of {BLOCK} words"
        report = {
            "title": self._comparison.title,
            "collection": self._comparison.collection.name,
            "is_invented": self._comparison.collection.is_invented,
            "notes": notes,
            "settings": {
                **asdict(self._plan),
                "models": list(dict.fromkeys(one.model for one in self._systems if one.model)),
                "normaliser": ", ".join(
                    sorted({self._normaliser(code) for code in self._languages})
                ),
                "segmented": next((one.name for one in self._systems if one.model), None),
                "provenance": provenance,
                "version": version("bnsite"),
            },
            "recordings": self._recordings,
            "systems": systems,
            "tests": {
                "units": f"{len(units[0]) if units else 0} {unit}",
                "p": pairwise_p(units) if systems else [],
            },
            "sweeps": sweeps,
            "segmentation": self._boundaries.figures(),
            "speakers": self._speakers.figures(),
            "retrieval": retrieval,
        }
        return {"verdict": verdict(report)} | report

    def _count(self, trial: Trial, alignments: list[list[Pair]]) -> None:
        assert trial.reference
        code, recording = trial.language.code, trial.recording
        names = self._words_of(
            (*names_in(trial.reference.text, trial.language),), code
        ) | self._words_of((*self._glossary,), code)
        names = {word for word in names if not trial.language.is_function_word(word)}
        asked = self._words_of(tuple(query["text"] for query in self._plan.queries), code)
        terms = {word for word in asked if not trial.language.is_function_word(word)}
        for own, pairs, seconds in zip(self._scores, alignments, trial.seconds, strict=True):
            own.add(pairs, trial, seconds, names, terms)
        said = reference_texts(alignments[0])
        for first in range(0, len(said), DOCUMENT):
            self._documents += 1
            self._document_counts.update(set(said[first : first + DOCUMENT]))
        self._languages.add(code)
        self._recordings.append(
            {
                "id": recording.pk,
                "title": recording.title,
                "seconds": recording.duration,
                "made_from": recording.reference.made_from,
            }
        )

    def _idf(self, word: str) -> float:
        return log(1 + self._documents / max(self._document_counts[word], 1))

    def _normaliser(self, language: str) -> str:
        return self._plan.normaliser or own_normaliser(language)

    def _normalise(self, text: str, language: str) -> list[str]:
        return get_normaliser(self._normaliser(language), language)(text)


def _timed(alignments: list[list[Pair]], trial: Trial) -> list[list[Pair]]:
    """Time the pairs that no system has timed. Captions may lag, so their times come last."""
    assert trial.reference
    if trial.reference.format in CAPTION_FORMATS and trial.recording.original:
        bare = [
            [p if p.hypothesis and output.is_word_timed else p._replace(time=None) for p in own]
            for own, output in zip(alignments, trial.outputs, strict=True)
        ]
        if (timed := with_times(bare, trial.heard, trial.language)) is not bare:
            return timed
    return with_times(alignments, trial.heard, trial.language)
