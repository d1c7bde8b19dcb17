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
from bnsite.evaluation.models import Comparison, Output
from bnsite.evaluation.plan import ComparedSystem, Plan, Trial, begin_scoring, scored_recordings
from bnsite.evaluation.report import Scorer
from bnsite.jobs.attempt import Attempt
from bnsite.language_models.store import generic_model, trained_model
from bnsite.recognition.model_choice import choose_model, with_kept_revision
from bnsite.recognition.passes import acoustic_pass, pass_key, seconds_taken
from bnsite.recognition.transcribers import knowledge_for, language_of, provenance
from transcription.errors import TextError
from transcription.formats.scripts import Script
from transcription.languages import get_language
from transcription.recognisers.catalogue import choose_recogniser
from transcription.scoring.pairing import aligned, count_errors
from transcription.scoring.wer import WordErrors
from transcription.systems.table import SYSTEMS
from transcription.transcriber import Transcriber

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
    scorer = Scorer(comparison, runner.systems)
    # Model by model, so that each is loaded once. The results are kept, so a restart is cheap.
    steps = [
        (one, recording) for one in runner.systems if one.model for recording in runner.recordings
    ]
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
        outputs = Output.objects.filter(recording__collection=self._collection)
        self._outside = [
            name for name in self._plan.outside if outputs.filter(system=name).exists()
        ]
        self.recordings = self._common_recordings()
        self.languages = {recording: language_of(recording) for recording in self.recordings}
        self.systems = [*self._own_systems(), *(ComparedSystem(name) for name in self._outside)]
        if not self.systems:
            raise TextError(" ".join(self.notes) or "None of the systems has any words to compare.")

    def output(
        self, compared: ComparedSystem, recording: Recording, factor: float = 1
    ) -> tuple[Script, float | None]:
        if not compared.model:
            given = recording.outputs.filter(system=compared.name).first()
            return given.script if given else Script("", "txt", []), None
        code = self.languages[recording]
        model = with_kept_revision(self._collection, compared.model)
        knowledge = self._knowledge(code, compared.model)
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
        row = computed(recording, inputs, transcribe)
        return Script.of_words(unpack_words(row.value)), row.seconds

    def trial(self, recording: Recording) -> Trial:
        code = self.languages[recording]
        models = [
            m.words for m in (generic_model(code), trained_model(self._collection, code)) if m
        ]
        is_known = cache(
            lambda word: not models or any(m.score(word, ()) is not None for m in models)
        )
        outputs, seconds = zip(*(self.output(one, recording) for one in self.systems), strict=True)
        reference = recording.reference.script if hasattr(recording, "reference") else None
        return Trial(
            recording, get_language(code), reference, list(outputs), list(seconds), is_known
        )

    def sweeps(self, scorer: Scorer) -> Iterator[dict[str, Any]]:
        known = [recording for recording in self.recordings if hasattr(recording, "reference")]
        totals = accumulate(recording.duration or 0 for recording in known)
        known = known[: max(1, sum(total <= MOST_SWEPT_SECONDS for total in totals))]
        swept = next(
            (name for name in RESCORERS if any(one.system == name for one in self.systems)), None
        )
        for compared in (one for one in self.systems if known and one.system == swept):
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

    def _common_recordings(self) -> list[Recording]:
        """Systems compare only on the same recordings."""
        every = scored_recordings(self._collection, self._plan.with_tuning_set).select_related(
            "reference", "collection"
        )
        common = every
        for name in self._outside:
            common = common.exclude(
                pk__in=every.exclude(reference=None).exclude(outputs__system=name).values("pk")
            )
        if not (recordings := list(common)):
            raise TextError(
                "No recording has both a reference and the output of every outside system."
            )
        if left_out := every.count() - len(recordings):
            self.notes.append(
                f"{left_out} of {every.count()} recordings are left out, since an outside "
                f"system has no output for them."
            )
        return recordings

    def _own_systems(self) -> list[ComparedSystem]:
        codes = sorted(set(self.languages.values()))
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
        for name in self._plan.systems if models else ():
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
        return [
            ComparedSystem(f"{label} {name}", model, name)
            for label, model in zip(labels, models, strict=True)
            for name in systems
        ]
