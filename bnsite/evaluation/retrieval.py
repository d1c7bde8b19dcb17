"""How well queries find their passages in the reference's words and in each system's."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import log2
from statistics import fmean
from typing import Any, NamedTuple

import tantivy

from bnsite.evaluation.boundary_places import GRACE, timed_texts
from bnsite.evaluation.plan import Trial
from bnsite.search.analysis import analyse
from transcription.scoring import measures
from transcription.scoring.pairing import Pair
from transcription.scoring.word_weights import Case, fit_weights
from transcription.words import Seconds

DEPTH = 10
MOST_WEIGHTS = 20
Weight = Callable[[str], float]
Grades = dict[int, float]


class RetrievalScores(NamedTuple):
    figures: dict[str, Any]
    # A word -> its weight in the weighted WER that best predicts the loss in retrieval.
    fitted_weights: dict[str, float]


class _QueryScore(NamedTuple):
    reciprocal_rank: float
    dcg: float
    ndcg: float


@dataclass(frozen=True)
class _Passage:
    recording: int
    start: Seconds
    language: str
    said: Counter[str]
    # The reference's words, and then each system's.
    texts: list[str]
    wrong: list[Counter[measures.Stretch]]


class Retrieval:
    """A passage is a recording or, if any judgement names a time, a story of the reference."""

    def __init__(
        self, queries: list[dict[str, Any]], normalise: Callable[[str, str], list[str]]
    ) -> None:
        self._queries, self._normalise = queries, normalise
        self._by_story = any(
            time is not None for query in queries for _, time, _ in query["relevant"]
        )
        self._passages: list[_Passage] = []
        # Recordings that could not be split into their stories.
        self._unsplit = 0

    def add(self, trial: Trial, alignments: list[list[Pair]]) -> None:
        boundaries = _story_starts(trial) if self._by_story else []
        self._unsplit += boundaries is None
        starts = [0.0, *(boundaries or ())]
        timed = max(alignments, key=lambda pairs: sum(pair.time is not None for pair in pairs))
        cuts = [
            next((p.place for p in timed if p.reference and (p.time or 0) >= time - GRACE), 10**9)
            for time in starts[1:]
        ]
        parts: list[list[list[Pair]]] = [[[] for _ in alignments] for _ in starts]
        for system, pairs in enumerate(alignments):
            for pair in pairs:
                parts[bisect_right(cuts, pair.place)][system].append(pair)
        code = trial.language.code
        for start, own in zip(starts, parts, strict=True):
            said = measures.reference_texts(own[0])
            texts = [
                " ".join(analyse(words, code).stems)
                for words in (said, *map(measures.hypothesis_texts, own))
            ]
            wrong = [Counter(measures.stretches(pairs)) for pairs in own]
            self._passages.append(
                _Passage(trial.recording.pk, start, code, Counter(said), texts, wrong)
            )

    def notes(self) -> Iterator[str]:
        judged, whole = sum(bool(self._grades(one)) for one in self._queries), len(self._queries)
        if whole and not judged:
            yield (
                "No query's judgements name a recording that was scored, so retrieval is "
                "not measured."
            )
        elif judged < whole:
            yield (
                f"Retrieval leaves out {whole - judged} of {whole} queries, whose judgements name "
                f"no recording that was scored."
            )
        if judged and self._unsplit:
            yield (
                f"Retrieval is judged by story, but {self._unsplit} of the recordings could not be "
                f"split at reference boundaries. Each is one passage, and so is easier to find."
            )

    def figures(self, idf: Weight) -> RetrievalScores | None:
        """Score retrieval for each system. Return None if no query has a scored passage."""
        judged = [
            (query["text"], grades) for query in self._queries if (grades := self._grades(query))
        ]
        if not judged:
            return None
        runs = [self._run(column, judged) for column in range(len(self._passages[0].texts))]
        on_reference = runs[0]
        rows, cases = [], []
        # The reference is number -1.
        for system, run in enumerate(runs, -1):
            own = [
                (min(grades), self._case(grades, system, 1 - score.dcg / ideal.dcg))
                for (_, grades), score, ideal in zip(judged, run, on_reference, strict=True)
                if ideal.dcg and system >= 0
            ]
            cases += own
            rows.append(
                {
                    "mrr": fmean(score.reciprocal_rank for score in run),
                    "ndcg": fmean(score.ndcg for score in run),
                    "loss": fmean(case.loss for _, case in own) if own else None,
                }
            )

        fitted = fit_weights([case for _, case in cases], idf)
        # Checked on the passages that a second fit has not seen.
        half = set(sorted({passage for passage, _ in cases})[::2])
        half_fitted = fit_weights([case for passage, case in cases if passage in half], idf)
        unseen = [case for passage, case in cases if passage not in half]
        ways: dict[str, Weight] = {
            "equal": lambda w: 1,
            "idf": idf,
            "fitted": lambda w: half_fitted.get(w, idf(w)),
        }
        heaviest = sorted(fitted, key=lambda word: -fitted[word])[:MOST_WEIGHTS]
        figures = {
            "queries": len(judged),
            "passages": len(self._passages),
            "unit": "stories" if self._by_story else "recordings",
            "reference": rows[0],
            "systems": rows[1:],
            "weights": [(word, fitted[word], idf(word)) for word in heaviest],
            "misfit": {name: _rms_error(unseen, weight) for name, weight in ways.items()},
        }
        return RetrievalScores(figures, fitted)

    def _grades(self, query: dict[str, Any]) -> Grades:
        grades: Grades = {}
        for recording, time, grade in query["relevant"]:
            own = [n for n, passage in enumerate(self._passages) if passage.recording == recording]
            if time is not None and own:
                own = [max((n for n in own if self._passages[n].start <= time + 1), default=own[0])]
            grades |= dict.fromkeys(own, grade)
        return grades

    def _case(self, grades: Grades, system: int, loss: float) -> Case:
        own = [self._passages[n] for n in grades]
        return Case(
            sum((p.wrong[system] for p in own), Counter()),
            sum((p.said for p in own), Counter()),
            loss,
        )

    def _run(self, column: int, judged: list[tuple[str, Grades]]) -> list[_QueryScore]:
        """Score each query's ranking, by BM25 on the stems of its words."""
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("text", tokenizer_name="whitespace")
        builder.add_integer_field("number", fast=True)
        index = tantivy.Index(schema := builder.build())
        with index.writer(num_threads=1) as writer:
            for number, passage in enumerate(self._passages):
                writer.add_document(
                    tantivy.Document.from_dict(
                        {"text": passage.texts[column], "number": number}, schema
                    )
                )
        index.reload()
        searcher, scores = index.searcher(), []
        for text, grades in judged:
            code = self._passages[min(grades)].language
            stems = analyse(self._normalise(text, code), code).stems
            clauses = [
                (tantivy.Occur.Should, tantivy.Query.term_query(schema, "text", s)) for s in stems
            ]
            hits = searcher.search(tantivy.Query.boolean_query(clauses), DEPTH).hits
            numbers: list[Any] = searcher.fast_field_values(
                "number", [address for _, address in hits]
            )
            gains = [grades.get(number, 0) for number in numbers]
            reciprocal_rank = next((1 / rank for rank, gain in enumerate(gains, 1) if gain), 0)
            dcg, ideal = _dcg(gains), _dcg(sorted(grades.values(), reverse=True))
            scores.append(_QueryScore(reciprocal_rank, dcg, dcg / ideal))
        return scores


def _story_starts(trial: Trial) -> list[Seconds] | None:
    true = trial.recording.boundary_lists.filter(system="").first()
    if not true or trial.clock is None:
        return None
    text, _ = timed_texts(trial.heard, [], trial.clock)
    return text.places_of(true).times


def _dcg(gains: list[float]) -> float:
    return sum(gain / log2(rank + 1) for rank, gain in enumerate(gains[:DEPTH], 1))


def _rms_error(cases: list[Case], weight: Weight) -> float | None:
    """The root mean square gap between weighted WER and the loss."""
    gaps = [(measures.weighted_rate(c.wrong, c.said, weight) or 0) - c.loss for c in cases]
    return fmean(gap**2 for gap in gaps) ** 0.5 if gaps else None
