"""A comparison's job: run each system on each recording, and hand the raw words to the scorer."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import Any

from bnsite.archive.models import Recording
from bnsite.archive.packing import pack_words, unpack_words
from bnsite.evaluation.computed import computed
from bnsite.evaluation.fairness import fairness_notes
from bnsite.evaluation.models import Comparison, Computed
from bnsite.evaluation.plan import ComparedSystem, Plan, Trial, begin_scoring
from bnsite.evaluation.report import Scorer
from bnsite.evaluation.scope import Scope
from bnsite.jobs.attempt import Attempt
from bnsite.language_models.store import generic_model, trained_model
from bnsite.recognition.model_choice import choose_model, with_kept_revision
from bnsite.recognition.passes import acoustic_pass, pass_key, seconds_taken
from bnsite.recognition.transcribers import knowledge_for, language_of, provenance
from bnsite.workflows.timed_words import TimedWords, timed_words
from transcription.errors import TextError
from transcription.formats.scripts import Script
from transcription.languages import get_language
from transcription.recognisers.catalogue import choose_recogniser, most_accurate_first
from transcription.scoring.pairing import aligned, count_errors
from transcription.scoring.wer import WordErrors
from transcription.systems.cross_model import COMBINATIONS
from transcription.systems.table import SYSTEMS
from transcription.transcriber import Transcriber
from transcription.words import Hypothesis

# The systems that the rescoring weight acts on; the first of them that is compared is swept.
RESCORERS = ("trigram-oov", "time-rescoring", "topic")
FACTORS = (0, 0.33, 0.67, 1, 1.5, 2.25)
MOST_SWEPT_SECONDS = 1800


def compare(attempt: Attempt) -> None:
    comparison = attempt.job.comparison
    assert comparison
    attempt.report("Loading the models")
    runner = _SystemRunner(comparison)
    begin_scoring(comparison, runner.recordings)
    scorer = Scorer(comparison, runner.systems, runner.scope)
    # Model by model, so that each is loaded once. The results are kept, so a restart is cheap.
    steps = runner.steps()
    for done, (compared, recording) in enumerate(steps):
        attempt.report("Transcribing", done / len(steps))
        runner.output(compared, recording)
        attempt.make_way()
    sweeps = []
    for sweep in runner.sweeps(scorer):
        attempt.report("Trying other weights")
        sweeps.append(sweep)
    for done, recording in enumerate(runner.recordings):
        attempt.report("Scoring", done / len(runner.recordings))
        scorer.add(runner.trial(recording))
    notes = [*runner.notes, *fairness_notes(comparison.collection, runner.languages)]
    report = scorer.report(notes, sweeps, runner.provenance)
    with attempt.finishing():
        Comparison.objects.filter(pk=comparison.pk, report__isnull=True).update(
            report=report, verdict=report["verdict"]
        )


class _SystemRunner:
    """Chooses a comparison's systems and recordings, and gets each system's words for each."""

    def __init__(self, comparison: Comparison) -> None:
        self._plan, self._collection = Plan(**comparison.plan), comparison.collection
        self.notes: list[str] = []
        self.provenance: dict[str, Any] = {}
        self._warm: set[ComparedSystem] = set()
        # Held for the whole job, so that new text or weights cannot change a system part of the
        # way.
        self._knowledge = cache(
            lambda code, model: knowledge_for(
                self._collection,
                code,
                choose_recogniser(code, with_kept_revision(self._collection, model)),
            )
        )
        self._language = cache(language_of)
        self.scope = scope = Scope(self._collection, self._plan)
        self._own = self._own_systems()
        self.notes += scope.notes(bool(self._own))
        self._for_words = scope.for_words(bool(self._own))
        scored = {*self._for_words, *scope.for_boundaries, *scope.for_speakers}
        self.recordings = sorted(scored, key=lambda r: r.pk)
        self._audible = {*scope.audible}
        if not self.recordings:
            raise TextError(" ".join(["Nothing is left to score.", *self.notes]))
        self.languages = {recording: self._language(recording) for recording in self.recordings}
        self.systems = [*self._own, *map(ComparedSystem, scope.outside_systems)]

    def steps(self) -> list[tuple[ComparedSystem, Recording]]:
        """Return what has to be transcribed. The segmenters read only the first system's words."""
        audible = [recording for recording in self.recordings if recording in self._audible]
        return [
            (compared, recording)
            for number, compared in enumerate(self._own)
            for recording in (self._for_words if number else audible)
        ]

    def output(
        self, compared: ComparedSystem, recording: Recording, factor: float = 1
    ) -> tuple[Script, float | None]:
        if not compared.model:
            given = recording.outputs.filter(system=compared.name).first()
            return given.script if given else Script("", "txt", []), None
        if compared.combination:
            row = self._combined(compared, recording)
        else:
            row = self._recognised(compared, recording, factor)
        return Script.of_words(unpack_words(row.value)), row.seconds

    def _recognised(
        self, compared: ComparedSystem, recording: Recording, factor: float
    ) -> Computed:
        code = self.languages[recording]
        model = with_kept_revision(self._collection, compared.model)
        knowledge = self._knowledge(code, compared.model)
        if compared in self._own:
            self.provenance.setdefault(f"{compared.model} ({code})", provenance(knowledge))
        if factor != 1:
            knowledge = replace(
                knowledge,
                weights=replace(
                    knowledge.weights, word_model=knowledge.weights.word_model * factor
                ),
            )

        def transcribe() -> tuple[bytes, float | None]:
            recogniser = choose_recogniser(code, model).recogniser
            transcriber = Transcriber(recogniser, knowledge, compared.system)
            for batch in acoustic_pass(recording, model, transcriber):
                # What a system loads on its first chunk is no part of its speed.
                if compared not in self._warm:
                    self._warm.add(compared)
                    transcriber.decode([batch[:1]])
            began, pass_seconds = time.perf_counter(), seconds_taken(recording, model, transcriber)
            words = transcriber.decode(acoustic_pass(recording, model, transcriber)).words
            return pack_words(words), pass_seconds and pass_seconds + time.perf_counter() - began

        inputs = pass_key(recording, model, code), compared.system, provenance(knowledge)
        return computed(recording, inputs, transcribe)

    def _combined(self, compared: ComparedSystem, recording: Recording) -> Computed:
        """Join the words that each model has given already. Its time is the sum of theirs."""
        members = [
            self._recognised(ComparedSystem("", model, compared.system), recording, 1)
            for model in (compared.model, *compared.followers)
        ]

        def combine() -> tuple[bytes, float | None]:
            knowledge = self._knowledge(self.languages[recording], compared.model)
            began, heard = time.perf_counter(), [unpack_words(row.value) for row in members]
            words = COMBINATIONS[compared.combination].combine(heard, knowledge)
            seconds = [time.perf_counter() - began, *(row.seconds for row in members)]
            return pack_words(words), sum(filter(None, seconds)) if all(seconds) else None

        return computed(recording, (compared.combination, [row.key for row in members]), combine)

    def trial(self, recording: Recording) -> Trial:
        code = self.languages[recording]
        models = [
            m.words for m in (generic_model(code), trained_model(self._collection, code)) if m
        ]
        is_known = cache(
            lambda word: not models or any(m.score(word, ()) is not None for m in models)
        )
        compared = self.systems if recording in self._for_words else []
        results = [self.output(one, recording) for one in compared]
        outputs, seconds = [own for own, _ in results], [own for _, own in results]
        reference = recording.reference.script if hasattr(recording, "reference") else None
        heard, segmented = self._timed_words(recording)
        language = get_language(code)
        return Trial(recording, language, reference, outputs, seconds, is_known, heard, segmented)

    def sweeps(self, scorer: Scorer) -> Iterator[dict[str, Any]]:
        known = self._for_words
        totals = accumulate(recording.duration or 0 for recording in known)
        known = known[: max(1, sum(total <= MOST_SWEPT_SECONDS for total in totals))]
        swept = next(
            (name for name in RESCORERS if any(one.system == name for one in self.systems)), None
        )
        alone = (one for one in self._own if not one.combination)
        for compared in (one for one in alone if known and one.system == swept):
            usual = self._knowledge(self.languages[known[0]], compared.model).weights.word_model
            points = []
            for factor in FACTORS:
                errors = WordErrors()
                for recording in known:
                    hypothesis, _ = self.output(compared, recording, factor)
                    build = scorer.builder(self.languages[recording])
                    errors += count_errors(aligned(recording.reference.script, hypothesis, build))
                points.append((round(usual * factor, 3), errors.rate))
            yield {
                "name": compared.name,
                "usual": usual,
                "recordings": len(known),
                "points": points,
            }

    def _timed_words(self, recording: Recording) -> TimedWords:
        if self._own and recording in self._audible:
            words = self.output(self._own[0], recording)[0].words()
            return TimedWords(words, words)

        def recognise() -> Hypothesis:
            model = choose_model(self._collection, self.languages[recording]).model
            return self.output(ComparedSystem("", model, "greedy"), recording)[0].words()

        return timed_words(recording, recognise)

    def _own_systems(self) -> list[ComparedSystem]:
        if not (self._plan.models and self._plan.systems):
            return []
        if not self.scope.audible:
            has_truth = self.scope.referenced or self.scope.for_boundaries
            lack = "there is no sound for them" if has_truth else "no recording has reference words"
            self.notes.append(f"This site's systems are left out, since {lack}.")
            return []
        codes = sorted({self._language(recording) for recording in self.scope.audible})
        own = {
            self._collection.model or choose_model(self._collection, code).model
            for code in codes
            if "" in self._plan.models
        }
        if len(own) > 1:
            raise TextError(
                "This collection's languages use different models. Name one to compare."
            )
        models = list(dict.fromkeys(model or min(own) for model in self._plan.models))
        systems = []
        for name in self._plan.systems:
            lacking = {
                role
                for code in codes
                for role in SYSTEMS[name].needs
                if not getattr(self._knowledge(code, models[0]), role)
            }
            if lacking:
                self.notes.append(
                    f"{name} is left out, since there is no {' or '.join(sorted(lacking))} text."
                )
            else:
                systems.append(name)
        short = [model.rstrip("/").rpartition("/")[2] for model in models]
        labels = short if len(set(short)) == len(short) else models
        alone = [
            ComparedSystem(f"{label} {name}", model, name)
            for label, model in zip(labels, models, strict=True)
            for name in systems
        ]
        return alone + self._combined_systems(models, systems)

    def _combined_systems(self, models: list[str], systems: list[str]) -> list[ComparedSystem]:
        if not (self._plan.combinations and systems):
            return []
        leader, *followers = most_accurate_first(models)
        if not followers:
            self.notes.append(f"No models are combined, since {leader} is the collection's own.")
            return []
        self.notes.append(f"Where models are combined, {leader} leads, and wins ties.")
        return [
            ComparedSystem(
                f"{how} of {len(models)} models, {name}", leader, name, how, (*followers,)
            )
            for how in self._plan.combinations
            for name in systems
        ]
