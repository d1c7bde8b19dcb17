"""The jobs that copy pictures, train a language model and tune weights."""

from dataclasses import asdict
from itertools import accumulate

from bnsite.archive.models import Recording
from bnsite.archive.playback import copy_with_pictures
from bnsite.evaluation.models import Reference, TunedWeights
from bnsite.language_models.store import sweep_scratch
from bnsite.language_models.training import retrain
from bnsite.pipeline.attempt import Attempt
from bnsite.pipeline.model_choice import choose_model
from bnsite.pipeline.models import Job
from bnsite.pipeline.passes import acoustic_pass
from bnsite.pipeline.queue import enqueue
from bnsite.pipeline.setup import transcriber_for
from transcription.adaptation import tuning
from transcription.words import Seconds

# Tuning holds its recordings' scores in memory, and decodes them two dozen times.
MOST_TUNING_SECONDS = 2 * 3600


def film(attempt: Attempt) -> None:
    recording = attempt.job.recording
    assert recording

    def report(done: Seconds) -> None:
        attempt.report("Copying the pictures", done / (recording.duration or 1), recording.duration)
        attempt.make_way()

    copy_with_pictures(recording, report)
    attempt.finish()


def train(attempt: Attempt) -> None:
    collection, language = attempt.job.collection, attempt.job.language
    # A model that has read a reference would flatter whatever is measured against it.
    corrected = Recording.objects.filter(
        collection=collection, language=language, corrections__isnull=False, reference=None
    ).distinct()
    references = Reference.objects.filter(recording__language__in=["", language])
    own = references.filter(recording__collection=collection) if collection else references
    attempt.report("Checking the text")
    is_new = retrain(collection, language, corrected, [r.script.text for r in own], attempt.report)
    sweep_scratch()
    with attempt.finishing():
        # Weights that suited the old model may not suit this one.
        for tuned in TunedWeights.objects.filter(language=language):
            if is_new and collection in (None, tuned.collection):
                enqueue(Job.Kind.TUNE, tuned.collection)


def tune(attempt: Attempt) -> None:
    collection = attempt.job.collection
    assert collection
    known = (
        collection.recordings.filter(reference__purpose=Reference.Purpose.TUNING)
        .exclude(transcript=None)
        .order_by("-pk")
    )
    results = []
    for language in set(known.values_list("language", flat=True)):
        recordings = _first_hours(list(known.filter(language=language)))
        if len(recordings) < 2:
            continue
        attempt.report("Listening to the references")
        choice = choose_model(collection, language)
        transcriber = transcriber_for(collection, language, choice, tuned=False)
        examples = [
            tuning.Example(
                list(acoustic_pass(one, choice.pinned, transcriber)), one.reference.script.text
            )
            for one in recordings
        ]
        found = tuning.tune(transcriber, examples, lambda done: attempt.report("Fitting", done))
        fitted, checked = tuning.split([recording.pk for recording in recordings])
        results.append(
            TunedWeights(
                collection=collection,
                language=language,
                model=choice.model,
                system=transcriber.system,
                weights=asdict(found.weights),
                fitted_on=fitted,
                checked_on=checked,
                before=found.before.rate or 0,
                after=found.after.rate or 0,
            )
        )
    with attempt.finishing():
        collection.tunings.all().delete()
        TunedWeights.objects.bulk_create(results)


def _first_hours(recordings: list[Recording]) -> list[Recording]:
    totals = accumulate(recording.duration or 0 for recording in recordings)
    return recordings[: max(2, sum(total <= MOST_TUNING_SECONDS for total in totals))]
