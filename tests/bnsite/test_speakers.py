"""Named voices, from an upload on, with real models."""

from unittest.mock import Mock

import pytest

from bnsite.archive.models import AudioLabels, Collection, Recording
from bnsite.jobs import queue
from bnsite.jobs.attempt import Attempt
from bnsite.jobs.models import Job
from bnsite.search.facets import facets
from bnsite.speakers.encoder import ResumableEncoder
from bnsite.workflows.audio_analysis import analyser_for
from bnsite.workflows.recordings import edit_recordings
from tests.support import media
from tests.support.analysis import analyse
from tests.support.analysis import cut as cut_samples
from tests.support.jobs import drain
from tests.support.searching import search
from tests.support.uploads import cut, post_files
from transcription.diarisation.speaker_encoders import speaker_encoder

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def upload(admin, collection):
    Collection.objects.update(model=media.WHISPER)

    def send(*files):
        post_files(admin, collection, *files)
        drain(Job.Kind.TRANSCRIBE, Job.Kind.VOICES)
        return list(Recording.objects.order_by("pk"))

    return send


@pytest.mark.slow
def test_a_voice_that_is_named_once_is_suggested_searched_and_exported(upload, journalist):
    one, other = media.TWO_VOICES
    first, second = upload(
        ("a.wav", cut(one, 0, 10)), ("b.wav", cut(other, 0, 9), cut(one, 10, 20))
    )

    journalist.post(f"/recordings/{first.pk}/speakers/", {"number": 1, "name": "Anna  <Brask>"})
    drain(Job.Kind.VOICES)

    assert [value.label for value in facets(search("speaker:brask"))["Speaker"]] == [
        "Anna <Brask>",
        "Anna <Brask> (suggested)",
    ]
    assert search(speaker="Anna <Brask>").total == 1
    assert (
        "Anna &lt;Brask&gt; (suggested)</button>" in journalist.get(second.get_absolute_url()).text
    )
    exported = journalist.get(f"/recordings/{second.pk}/export/?format=txt").text
    assert "\nSpeaker 1: " in exported
    assert "\nAnna <Brask> (suggested): " in exported

    # The name belongs to its collection.
    edit_recordings(
        Recording.objects.filter(pk=second.pk), {}, Collection.objects.create(name="Other")
    )
    drain(Job.Kind.VOICES)
    assert search("speaker:brask").total == 1


def test_outdated_turns_are_found_again_unless_someone_has_named_a_voice(transcribed):
    recording = transcribed("Good evening.")
    AudioLabels.objects.create(recording=recording, stretches=[], turns=[], voice_model="a")
    assert not analyser_for(recording, None)

    AudioLabels.objects.update(is_outdated=True)
    assert analyser_for(recording, None)

    recording.speakers.create(number=1, name="Ana Brask", is_confirmed=True)
    assert not analyser_for(recording, None)


def test_a_resumed_job_embeds_no_speech_twice(transcribed, collection):
    queue.enqueue(Job.Kind.TRANSCRIBE, collection, transcribed("Good evening."))
    job, plain = queue.claim(), speaker_encoder()
    counted = Mock(wraps=plain, revision="", same_here=plain.same_here)
    counted.name = plain.name

    first, resumed = (
        analyse(
            cut_samples("monday-morning", 0, 6), encoder=ResumableEncoder(counted, Attempt(job))
        )
        for _ in range(2)
    )

    assert counted.call_count == 1
    assert resumed.speakers.turns == first.speakers.turns
    assert resumed.speakers.voiceprints == pytest.approx(first.speakers.voiceprints)
