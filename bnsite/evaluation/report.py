"""Score a comparison's trials, and put its report together."""

from collections import Counter
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from itertools import combinations
from math import log
from typing import Any

from bnsite.evaluation.boundary_scores import BoundaryScores, seconds_of, times_of
from bnsite.evaluation.columns import pack_pairs
from bnsite.evaluation.conditions import with_conditions
from bnsite.evaluation.models import Alignment, Comparison
from bnsite.evaluation.plan import ComparedSystem, Plan, Trial
from bnsite.evaluation.retrieval import Retrieval
from bnsite.evaluation.verdict import verdict
from bnsite.evaluation.word_scores import BLOCK, ENOUGH_RECORDINGS, Weight, WordScores, names_in
from transcription.lm.glossary import parse_glossary
from transcription.scoring.measures import reference_texts
from transcription.scoring.network import NetworkBuilder
from transcription.scoring.normalisers import get_normaliser, own_normaliser
from transcription.scoring.pairing import Pair, aligned
from transcription.scoring.statistics import holm, paired_p
from transcription.words import untimed

# For IDF, a document is this many words of a reference.
DOCUMENT = 100


class Scorer:
    def __init__(self, comparison: Comparison, systems: list[ComparedSystem]) -> None:
        self._comparison, self._systems, self._plan = comparison, systems, Plan(**comparison.plan)
        self._scores = [WordScores() for _ in systems]
        self._boundaries = BoundaryScores(self._plan)
        self._retrieval = Retrieval(self._plan.queries, self._normalise)
        self._recordings: list[dict[str, Any]] = []
        self._languages: set[str] = set()
        self._documents, self._document_counts = 0, Counter[str]()
        glossary = parse_glossary(comparison.collection.glossary.splitlines(), "the glossary")
        self._glossary = [name.text for name in glossary]
        self._words_of = cache(
            lambda texts, code: {w for t in texts for w in self._normalise(t, code)}
        )
        # The same system's words serve every recording, so that the segmenters' figures are of one
        # text.
        self._segmented = next((n for n, one in enumerate(systems) if one.model), None)

    def builder(self, language: str) -> NetworkBuilder:
        return NetworkBuilder(self._normaliser(language), language)

    def add(self, trial: Trial) -> None:
        recognised = [] if self._segmented is None else trial.outputs[self._segmented].words()
        true = trial.recording.boundary_lists.filter(system="").first()
        if true and self._plan.segmenters and self._segmented is not None:
            self._boundaries.add(trial, recognised)
        if not trial.reference:
            return
        code = trial.language.code
        build = self.builder(code)
        whole = build(trial.reference.utterances)
        alignments = [aligned(trial.reference, own, build, whole) for own in trial.outputs]
        alignments = with_conditions(alignments, trial.recording)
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
            clock = times_of(untimed(trial.reference.text), recognised)
            self._retrieval.add(trial, alignments, seconds_of(true, clock).tolist() if true else [])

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
        if self._plan.queries and not retrieval:
            notes = [
                *notes,
                "No query's judgements name a recording that was scored, so retrieval is "
                "not measured.",
            ]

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
                "segmented": None
                if self._segmented is None
                else self._systems[self._segmented].name,
                "provenance": provenance,
                "version": version("bnsite"),
            },
            "recordings": self._recordings,
            "systems": systems,
            "tests": {
                "units": f"{len(units[0])} {unit}",
                "p": _tests(units) if systems else [],
            },
            "sweeps": sweeps,
            "segmentation": self._boundaries.figures(),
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


def _tests(units: list[Any]) -> list[list[float | None]]:
    pairs = list(combinations(range(len(units)), 2))
    table: list[list[float | None]] = [[None] * len(units) for _ in units]
    for (a, b), p in zip(
        pairs, holm([paired_p(units[a], units[b]) for a, b in pairs]), strict=True
    ):
        table[a][b] = table[b][a] = p
    return table
