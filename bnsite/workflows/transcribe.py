"""A recording's job, stage by stage: words, sounds and stories."""

from collections.abc import Mapping

from bnsite.archive.media.playback import level_playback, prepare_playback
from bnsite.archive.models import Captions, Collection, Recording, Segmentation, Transcript
from bnsite.archive.operations import publish
from bnsite.archive.packing import pack_words
from bnsite.ingest.captions import on_recording_clock
from bnsite.jobs.attempt import Attempt
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from bnsite.recognition.model_choice import choose_model
from bnsite.recognition.transcribers import language_of
from bnsite.workflows.audio_analysis import analyser_for, events_of, save_analysis
from bnsite.workflows.recognise import recognise
from bnsite.workflows.retranscribe import BestStretches
from bnsite.workflows.tracks import settle_track
from segmentation.stories import segment
from transcription.diarisation.turns import sentence_times
from transcription.errors import InputError
from transcription.formats.embedded import embedded_captions
from transcription.languages import get_language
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
            _queue_transcoding(recording)

    attempt.report("Loading the model")
    language, analyser = language_of(recording), analyser_for(recording, attempt)
    transcript = Transcript(
        recording=recording, language=language, track=recording.track, settings={}
    )
    captions = _captions_of(recording, language)
    best = BestStretches(attempt, transcript)
    flaws: list[str] = []
    script = _script_of(recording, captions, flaws) if captions else []
    if script and script[-1].end and (collection.trusts_captions or not recording.original):
        words, transcript.system = in_strict_order(script), "captions"
    else:
        choice = choose_model(collection, language)
        words = recognise(attempt, recording, choice, transcript, flaws, analyser)
        words = best.spliced_into(words, flaws)
        if captions and script:
            words = _following(captions, script, words, transcript, flaws)
    words = in_languages(words, transcript.foreign)
    transcript.words = pack_words(words)
    if analyser:
        attempt.report("Telling the voices apart", 1)
        # Captions may lag the sound, so their sentences say nothing of where a voice changes.
        timed = [] if transcript.system == "captions" else words
        analysis = analyser.finish(recording.sound, sentence_times(timed, get_language(language)))
        if analysis.has_quiet_speech and not recording.is_levelled and level_playback(recording):
            _queue_transcoding(recording)
        save_analysis(recording, analysis)

    attempt.report("Finding stories", 1)
    found = _segmentation(transcript, words, collection.segmenter or None, events_of(recording))
    with attempt.finishing():
        publish(found)
        best.save()
        _note_flaws(recording, flaws)


def _queue_transcoding(recording: Recording) -> None:
    # It may have been moved since this job began.
    enqueue(Job.Kind.TRANSCODE, Collection.everything.get(recordings=recording), recording)


def _note_flaws(recording: Recording, flaws: list[str]) -> None:
    """Put this transcript's flaws in the place of the last one's."""
    own = Recording.objects.filter(pk=recording.pk)
    own.update(flaw=" ".join(filter(None, dict.fromkeys([own.get().file_flaw, *flaws]))))


def _captions_of(recording: Recording, language: str) -> Captions | None:
    if hasattr(recording, "captions"):
        return recording.captions
    track = embedded_captions(recording.sound, language)
    return Captions(stored=track.to_json()) if track else None


def _script_of(recording: Recording, captions: Captions, flaws: list[str]) -> Hypothesis:
    """Return the captions' words on the recording's clock, or none if they do not fit it."""
    try:
        return on_recording_clock(captions.script, recording).words()
    except InputError as error:
        if not recording.original:
            raise
        flaws.append(f"Only recognised words are used, not {captions}: {error}.")
        return []


def _following(
    captions: Captions,
    script: Hypothesis,
    heard: Hypothesis,
    transcript: Transcript,
    flaws: list[str],
) -> Hypothesis:
    """Return the script's words where they were spoken, and the recogniser's elsewhere."""
    found = align_script(script, heard, get_language(transcript.language))
    share = sum(found.spoken) / max(len(found.spoken), 1)
    if share < LEAST_SPOKEN and len(found.ad_libs) > (1 - LEAST_SPOKEN) * len(heard):
        flaws.append(f"Hardly any of {captions} is spoken here, so only recognised words are used.")
        return heard
    transcript.settings["script"] = {"name": str(captions), "spoken": round(share, 3)}
    return found.said


def _segmentation(
    transcript: Transcript,
    words: Hypothesis,
    method: str | None,
    events: Mapping[str, list[Seconds]],
) -> Segmentation:
    found = segment(words, get_language(transcript.language), method, events)
    return Segmentation(
        transcript=transcript,
        method=found.method,
        boundaries=[(story.start, story.confidence, "", story.kind) for story in found.stories],
        curve=found.curve,
        nouns=[
            {"form": cluster.form, "counts": list(cluster.counts.items())}
            for cluster in found.noun_clusters
        ],
    )
