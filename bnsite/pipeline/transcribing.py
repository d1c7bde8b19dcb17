"""A recording's job, stage by stage: words, sounds and stories."""

from collections.abc import Mapping

from django.db.models import Q

from bnsite.archive.models import Captions, Recording, Segmentation, Transcript
from bnsite.archive.operations import publish
from bnsite.archive.packing import pack_words
from bnsite.archive.playback import level_playback, prepare_playback
from bnsite.evaluation.models import Reference
from bnsite.notices import UNHEARD, unheard_languages
from bnsite.pipeline.attempt import Attempt
from bnsite.pipeline.intake.captions import caption_words
from bnsite.pipeline.listening import events_of, keep_heard, listener_for
from bnsite.pipeline.model_choice import choose_model
from bnsite.pipeline.models import Job
from bnsite.pipeline.passes import acoustic_pass
from bnsite.pipeline.queue import enqueue
from bnsite.pipeline.setup import language_of, provenance, transcriber_for
from bnsite.pipeline.tracks import settle_track
from segmentation.nouns import cluster_nouns
from segmentation.sentences import split_sentences
from segmentation.stories import segment
from transcription.formats.embedded import embedded_captions
from transcription.languages import get_language
from transcription.sounds.analyser import AudioAnalyser
from transcription.transcripts.script_alignment import align_script
from transcription.words import Hypothesis, Seconds, in_languages, in_strict_order

# A script of which less than this was spoken belongs to something else.
LEAST_SPOKEN = 0.2


def transcribe(attempt: Attempt) -> None:
    recording = attempt.job.recording
    assert recording
    collection = recording.collection
    if recording.original:
        attempt.report("Preparing for playback")
        settle_track(recording)
        if not recording.media_type and prepare_playback(recording):
            enqueue(Job.Kind.FILM, collection, recording)

    attempt.report("Loading the model")
    language, listener = language_of(recording), listener_for(recording)
    transcript = Transcript(
        recording=recording, language=language, track=recording.track, settings={}
    )
    captions = _captions_of(recording, language)
    script = caption_words(recording, captions) if captions else []
    if script and script[-1].end and (collection.trusts_captions or not recording.original):
        words, transcript.system = in_strict_order(script), "captions"
    else:
        words = _recognise(attempt, transcript, listener)
        words = _following(captions, script, words, transcript) if captions and script else words
    words = in_languages(words, transcript.foreign)
    transcript.words = pack_words(words)
    if listener:
        attempt.report("Telling the voices apart", 1)
        heard = listener.finish(recording.sound)
        if heard.has_quiet_speech and not recording.is_levelled and level_playback(recording):
            enqueue(Job.Kind.FILM, collection, recording)
        keep_heard(recording, heard)

    attempt.report("Finding stories", 1)
    found = _segmentation(transcript, words, collection.segmenter or None, events_of(recording))
    with attempt.finishing():
        publish(found)
        enqueue(Job.Kind.NAME, collection, priority=Job.Priority.ASKED_FOR)
        enqueue(Job.Kind.REPEATS, collection)
        tuning = Reference.objects.filter(recording=recording, purpose=Reference.Purpose.TUNING)
        if attempt.job.kind == Job.Kind.TRANSCRIBE and tuning.exists():
            enqueue(Job.Kind.TUNE, collection)


def _recognise(
    attempt: Attempt, transcript: Transcript, listener: AudioAnalyser | None
) -> Hypothesis:
    """The transcript is told what made the words."""
    recording, rivals = transcript.recording, Hypothesis()
    choice = choose_model(recording.collection, transcript.language)
    transcriber = transcriber_for(recording.collection, transcript.language, choice)
    stage = "Rescoring" if attempt.job.kind == Job.Kind.RESCORE else "Transcribing"
    attempt.report(stage)

    def after_chunk() -> None:
        attempt.note_progress()
        attempt.make_way()

    def report(done: Seconds) -> None:
        length = recording.duration
        attempt.report(stage, done / length if length else 0, length)

    batches = acoustic_pass(recording, choice.pinned, transcriber, after_chunk, listener)
    found = transcriber.decode(batches, report, rivals)
    transcript.foreign, transcript.gaps = found.foreign, found.gaps
    own = Recording.objects.filter(pk=recording.pk)
    own.filter(Q(flaw="") | Q(flaw__startswith=UNHEARD)).update(
        flaw=unheard_languages(found.faults)
    )
    transcript.model, transcript.system = choice.model, transcriber.system
    models = {"revision": choice.revision, "foreign_models": found.models}
    transcript.settings = provenance(transcriber.knowledge) | models
    transcript.rivals = [(round((word.start + word.end) / 2, 2), word.text) for word in rivals]
    return found.words


def _captions_of(recording: Recording, language: str) -> Captions | None:
    if hasattr(recording, "captions"):
        return recording.captions
    track = embedded_captions(recording.sound, language)
    return Captions(stored=track.to_json()) if track else None


def _following(
    captions: Captions, script: Hypothesis, heard: Hypothesis, transcript: Transcript
) -> Hypothesis:
    """The script's words where they were spoken, and the recogniser's elsewhere."""
    found = align_script(script, heard, get_language(transcript.language))
    share = sum(found.spoken) / max(len(found.spoken), 1)
    if share < LEAST_SPOKEN and len(found.ad_libs) > (1 - LEAST_SPOKEN) * len(heard):
        flaw = f"Hardly any of {captions} is spoken here, so only recognised words are used."
        Recording.objects.filter(pk=transcript.recording_id, flaw="").update(flaw=flaw)
        return heard
    transcript.settings["script"] = {"name": str(captions), "spoken": round(share, 3)}
    return found.said


def _segmentation(
    transcript: Transcript,
    words: Hypothesis,
    method: str | None,
    events: Mapping[str, list[Seconds]],
) -> Segmentation:
    language = get_language(transcript.language)
    found, sentences = segment(words, language, method, events), split_sentences(words, language)
    return Segmentation(
        transcript=transcript,
        method=found.method,
        openings=[(story.start, story.confidence, "", story.kind) for story in found.stories],
        curve=found.curve,
        nouns=[
            {"form": cluster.form, "counts": list(cluster.counts.items())}
            for cluster in cluster_nouns(sentences, language)
        ],
    )
