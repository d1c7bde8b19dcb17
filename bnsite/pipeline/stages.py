"""Each kind of job, stage by stage."""

import logging
from dataclasses import asdict
from itertools import accumulate

from bnsite.archive.models import Recording, Segmentation, Transcript
from bnsite.archive.operations import publish
from bnsite.archive.packing import pack_words
from bnsite.archive.playback import copy_with_pictures, prepare_playback
from bnsite.evaluation.models import Reference, TunedWeights
from bnsite.language_models.store import sweep_scratch
from bnsite.language_models.training import retrain
from bnsite.pipeline.attempt import Attempt
from bnsite.pipeline.enrichment import mentions_in
from bnsite.pipeline.models import Job
from bnsite.pipeline.passes import acoustic_pass
from bnsite.pipeline.queue import enqueue
from bnsite.pipeline.setup import choose_model, language_of, provenance, transcriber_for
from segmentation.nouns import cluster_nouns
from segmentation.sentences import split_sentences
from segmentation.stories import segment
from transcription import tuning
from transcription.errors import ModelError
from transcription.languages import get_language
from transcription.words import Hypothesis, Seconds

log = logging.getLogger(__name__)

# Tuning holds its recordings' scores in memory, and decodes them two dozen times.
MOST_TUNING_SECONDS = 2 * 3600


def transcribe(attempt: Attempt) -> None:
    recording = attempt.job.recording
    assert recording
    collection = recording.collection
    if not recording.media_type:
        attempt.report("Preparing for playback")
        if prepare_playback(recording):
            enqueue(Job.Kind.FILM, collection, recording)

    attempt.report("Loading the model")
    language = language_of(recording)
    choice = choose_model(collection, language)
    transcriber = transcriber_for(collection, language, choice)

    stage = "Rescoring" if attempt.job.kind == Job.Kind.RESCORE else "Transcribing"
    attempt.report(stage)
    rivals: Hypothesis = []

    def after_chunk() -> None:
        attempt.note_progress()
        attempt.make_way()

    def report(done: Seconds) -> None:
        attempt.report(
            stage, done / recording.duration if recording.duration else 0, recording.duration
        )

    batches = acoustic_pass(recording, choice.model, transcriber, after_chunk)
    words = transcriber.decode(batches, report, rivals)

    attempt.report("Finding stories", 1)
    transcript = Transcript(
        recording=recording,
        words=pack_words(words),
        language=language,
        model=choice.model,
        system=transcriber.system,
        settings=provenance(transcriber.knowledge),
        rivals=[(round((word.start + word.end) / 2, 2), word.text) for word in rivals],
    )
    segmentation = _segmentation(transcript, words, collection.segmenter or None)
    with attempt.finishing():
        publish(segmentation)
        if (
            attempt.job.kind == Job.Kind.TRANSCRIBE
            and Reference.objects.filter(
                recording=recording, purpose=Reference.Purpose.TUNING
            ).exists()
        ):
            enqueue(Job.Kind.TUNE, collection)


def film(attempt: Attempt) -> None:
    recording = attempt.job.recording
    assert recording

    def report(done: Seconds) -> None:
        attempt.report("Copying the pictures", done / (recording.duration or 1), recording.duration)
        attempt.make_way()

    copy_with_pictures(recording, report)
    attempt.finish()


def _segmentation(transcript: Transcript, words: Hypothesis, method: str | None) -> Segmentation:
    language = get_language(transcript.language)
    found, sentences = segment(words, language, method), split_sentences(words, language)
    try:
        mentions = mentions_in(words, language.code)
    except ModelError as error:
        log.warning("The stories get no lists of names. %s", error)
        mentions = []
    return Segmentation(
        transcript=transcript,
        method=found.method,
        openings=[(story.start, story.confidence) for story in found.stories],
        curve=found.curve,
        mentions=mentions,
        nouns=[
            {"form": cluster.form, "counts": list(cluster.counts.items())}
            for cluster in cluster_nouns(sentences, language)
        ],
    )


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
                list(acoustic_pass(one, choice.model, transcriber)), one.reference.script.text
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
