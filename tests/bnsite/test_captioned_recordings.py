"""Recordings with captions or a script, from an upload on, with real models."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bnsite.archive.models import Collection, Recording
from bnsite.jobs.models import Job
from bnsite.recognition.models import KeptPass
from tests.support import media
from tests.support.jobs import drain
from tests.support.searching import search
from tests.support.uploads import cut, post_files
from transcription.words import text_of

pytestmark = pytest.mark.django_db(transaction=True)
OPENING = media.stories_in("monday-morning")[0]
SRT = "1\n00:00:01,000 --> 00:00:04,000\nThe harbour is shut.\n\n2\n00:01:05,000 --> 00:01:08,000\nIt opens in June.\n"


@pytest.fixture
def upload(admin, collection):
    Collection.objects.update(model=media.WHISPER)

    def send(*files):
        post_files(admin, collection, *files)
        drain(Job.Kind.TRANSCRIBE)
        return list(Recording.objects.order_by("pk"))

    return send


def test_a_script_is_followed_and_what_was_cut_is_never_indexed(upload):
    sentences = OPENING.split(". ")
    script = ". ".join(
        [sentences[0], "An embargoed secret about zebras is revealed", *sentences[1:]]
    )

    (recording,) = upload(("news.txt", script), ("news.wav", cut("monday-morning", 0, 14)))

    assert text_of(recording.words).startswith(". ".join(sentences[:2]))
    assert recording.words[0].origin == "script"
    assert search("zebras").total == 0
    assert not search("zebras").similar


def test_good_captions_take_away_the_notice_about_bad_ones(upload, admin):
    wrong = "Zebras graze upon distant savannahs whenever monsoons finally retreat."
    (recording,) = upload(("news.txt", wrong), ("news.wav", cut("monday-morning", 0, 8)))
    assert "Hardly any of news.txt is spoken here" in recording.flaw

    right = SimpleUploadedFile("right.txt", OPENING.encode())
    admin.post(f"/recordings/{recording.pk}/captions/", {"file": right})
    drain(Job.Kind.TRANSCRIBE)

    assert Recording.objects.get().flaw == ""


def test_captions_alone_are_indexed_with_their_times(upload, journalist):
    (alone,) = upload(("2024-03-04 news.en.srt", SRT))

    (hit,) = search("June").page()
    assert str(alone.date) == "2024-03-04"
    assert hit.story.end == 68
    assert KeptPass.objects.count() == 0
    assert (
        "at 1:05"
        in journalist.get(f"/recordings/{alone.pk}/quotation/?start=65&end=68").json()["citation"]
    )


def test_the_same_captions_twice_are_one_recording(upload):
    (alone,) = upload(("2024-03-04 news.en.srt", SRT))

    assert upload(("2024-03-04 news.en.srt", SRT)) == [alone]


def test_captions_alone_later_get_their_sound(upload):
    (alone,) = upload(("2024-03-04 news.en.srt", SRT))

    (whole,) = upload(("2024-03-04 news.wav", cut("monday-morning", 0, 8)))

    assert whole == alone
    assert "Hardly any of 2024-03-04 news.en.srt is spoken" in whole.flaw
    assert search("June").total == 0
    assert whole.words[0].origin == "recognised"


def test_a_track_of_captions_needs_no_recognition_where_it_is_trusted(upload, tmp_path):
    Collection.objects.update(trusts_captions=True)
    (tmp_path / "a.srt").write_text(SRT.replace("01:0", "00:0"))
    video = media.write_captioned(
        tmp_path / "a.mkv", cut("monday-morning", 0, 9), tmp_path / "a.srt"
    )

    (recording,) = upload(("a.mkv", video.read_bytes()))

    assert text_of(recording.words) == "The harbour is shut. It opens in June."
    assert recording.words[0].start == 1
    assert KeptPass.objects.count() == 0
    assert recording.speakers.count() == 1


def test_trusted_captions_on_a_ten_hour_clock_are_found_at_their_time_in_the_sound(upload):
    Collection.objects.update(trusts_captions=True)
    captions = SRT.replace("00:00:", "10:00:").replace("00:01:", "10:00:")

    (recording,) = upload(("a.wav", cut("monday-morning", 0, 9)), ("a.srt", captions))

    assert recording.words[0].start == 1
    assert search("June").page()[0].story.end == 8


def test_other_captions_of_the_same_name_replace_nothing(upload, collection):
    other = SRT.replace("June", "July")

    (recording,) = upload(("a.en.srt", SRT), ("a.fr.srt", other), ("a.srt", other))

    assert recording.words[-1].text == "June."
    assert [
        one.message[:30] for one in collection.uploads.filter(state="refused").order_by("pk")
    ] == ["Its name says that it is in an", "Its recording already follows "]


def test_a_script_with_no_recording_waits_and_says_why(upload, collection):
    assert upload(("evening.txt", "Good evening.")) == []
    assert collection.uploads.get().message.endswith("the next recording called evening.")
