"""The job that fits a collection's weights to its tuning references."""

from dataclasses import asdict
from itertools import accumulate

from bnsite.archive.models import Recording
from bnsite.evaluation.held_out import tuning_references
from bnsite.evaluation.models import TunedWeights
from bnsite.jobs.attempt import Attempt
from bnsite.recognition.model_choice import choose_model
from bnsite.recognition.passes import acoustic_pass
from bnsite.recognition.transcribers import transcriber_for
from transcription.adaptation import tuning

# Tuning holds its recordings' scores in memory, and decodes them two dozen times.
MOST_TUNING_SECONDS = 2 * 3600


def tune(attempt: Attempt) -> None:
    collection = attempt.job.collection
    assert collection
    known = Recording.objects.filter(reference__in=tuning_references(collection)).order_by("-pk")
    results = []
    for language in set(known.values_list("language", flat=True)):
        recordings = _first_hours(list(known.filter(language=language)))
        if len(recordings) < 2:
            continue
        attempt.report("Listening to the references")
        choice = choose_model(collection, language)
        transcriber = transcriber_for(collection, language, choice)
        examples = [
            tuning.Example(
                list(acoustic_pass(one, choice.pinned, transcriber, attempt.make_way)),
                one.reference.script,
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
