"""Speakers, repeats and captions, from an upload on, with real models."""

import json

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bnsite.archive.models import Collection, Recording, Repeat
from bnsite.jobs.models import Job
from bnsite.recognition.models import KeptPass
from bnsite.search.facets import facets
from bnsite.workflows.recordings import edit_recordings
from tests.support import media
from tests.support.jobs import drain
from tests.support.searching import search
from transcription.audio import RATE
from transcription.words import text_of

pytestmark = pytest.mark.django_db(transaction=True)
OPENING = media.stories_in("monday-morning")[0]
SRT = "1\n00:00:01,000 --> 00:00:04,000\nThe harbour is shut.\n\n2\n00:01:05,000 --> 00:01:08,000\nIt opens in June.\n"


def cut(bulletin, start, end):
    return media.audio(bulletin)[int(start * RATE) : int(end * RATE)]


@pytest.fixture
def upload(admin, collection, tmp_path):
    """Each file is its name, and then its text, its bytes or its samples."""
    Collection.objects.update(model=media.WHISPER)

    def content(name, *parts):
        if isinstance(parts[0], str | bytes):
            return parts[0].encode() if isinstance(parts[0], str) else parts[0]
        return media.write(tmp_path / name, np.concatenate(parts)).read_bytes()

    def send(*files):
        uploads = [SimpleUploadedFile(file[0], content(*file)) for file in files]
        admin.post(f"/collections/{collection.pk}/upload/", {"uploads": uploads})
        drain()
        return list(Recording.objects.order_by("pk"))

    return send


def test_a_voice_that_is_named_once_is_suggested_searched_and_exported(upload, journalist):
    one, other = media.TWO_VOICES
    first, second = upload(
        ("a.wav", cut(one, 0, 10)), ("b.wav", cut(other, 0, 9), cut(one, 10, 20))
    )

    journalist.post(f"/recordings/{first.pk}/speakers/", {"number": 1, "name": "Anna  <Brask>"})
    drain()

    assert [value.label for value in facets(search("speaker:brask"))["Speaker"]] == [
        "Anna <Brask>",
        "Anna <Brask> (suggested)",
    ]
    assert search(speaker="Anna <Brask>").total == 1
    assert (
        "Anna &lt;Brask&gt; (suggested)</button>" in journalist.get(second.get_absolute_url()).text
    )
    exported = journalist.get(f"/recordings/{second.pk}/export/?format=txt").text
    assert "\nSpeaker 1: " in exported and "\nAnna <Brask> (suggested): " in exported

    # The name belongs to its collection.
    edit_recordings(
        Recording.objects.filter(pk=second.pk), {}, Collection.objects.create(name="Other")
    )
    drain()
    assert search("speaker:brask").total == 1


def test_a_jingle_is_found_and_a_rerun_stays_a_story_until_an_admin_says_otherwise(
    upload, admin, collection
):
    sting, again = media.music(4), cut("tuesday-morning", 0, 12)
    first, second = upload(
        ("a.wav", sting, cut("monday-morning", 0, 12), again),
        ("b.wav", again, cut("monday-evening", 0, 12), sting),
    )
    phrase = f'"{text_of(second.words[6:11])}"'

    assert sorted(Repeat.objects.values_list("kind", flat=True)) == ["jingle", "rerun"]
    assert [spot.start for spot in first.spots.all()] == pytest.approx([0, 16.8], abs=0.5)
    assert admin.get(f"/collections/{collection.pk}/repeats/").text.count("2 airings") == 2
    assert search(phrase).total == 2

    rerun = Repeat.objects.get(kind="rerun")
    admin.post(f"/repeats/{rerun.pk}/", {"kind": "advert"})
    drain()
    assert (search(phrase).total, search(f"{phrase} kind:advert").total) == (0, 2)
    assert search(f'"{text_of(first.words[6:11])}"').total == 1

    admin.post(f"/repeats/{rerun.pk}/", {"kind": "rerun"})
    drain()
    assert search(phrase).total == 2


def test_an_example_that_an_admin_marks_is_found_in_later_recordings(upload, admin):
    (first,) = upload(("a.wav", cut("monday-morning", 0, 16)))

    admin.post(f"/recordings/{first.pk}/examples/", {"start": 0, "end": 8, "kind": "ident"})
    _, second = upload(("b.wav", cut("monday-evening", 0, 10), cut("monday-morning", 0, 8)))

    assert [(story.kind, story.is_confirmed) for story in second.stories.all()] == [
        ("story", False),
        ("ident", True),
    ]
    refused = admin.post(
        f"/recordings/{first.pk}/examples/", {"start": 3, "end": 3.5, "kind": "ident"}, follow=True
    )
    assert "An example must be longer than 1 s" in refused.text


def test_a_script_is_followed_and_what_was_cut_is_never_indexed(upload):
    sentences = OPENING.split(". ")
    script = ". ".join(
        [sentences[0], "An embargoed secret about zebras is revealed", *sentences[1:]]
    )

    (recording,) = upload(("news.txt", script), ("news.wav", cut("monday-morning", 0, 14)))

    assert text_of(recording.words).startswith(". ".join(sentences[:2]))
    assert recording.words[0].origin == "script"
    assert search("zebras").total == 0 and not search("zebras").similar


def test_good_captions_take_away_the_notice_about_bad_ones(upload, admin):
    wrong = "Zebras graze upon distant savannahs whenever monsoons finally retreat."
    (recording,) = upload(("news.txt", wrong), ("news.wav", cut("monday-morning", 0, 8)))
    assert "Hardly any of news.txt is spoken here" in recording.flaw

    right = SimpleUploadedFile("right.txt", OPENING.encode())
    admin.post(f"/recordings/{recording.pk}/captions/", {"file": right})
    drain(Job.Kind.TRANSCRIBE)

    assert Recording.objects.get().flaw == ""


def test_captions_alone_are_indexed_with_their_times_and_later_get_their_sound(upload, journalist):
    (alone,) = upload(("2024-03-04 news.en.srt", SRT))

    (hit,) = search("June").page()
    assert (str(alone.date), hit.story.end, KeptPass.objects.count()) == ("2024-03-04", 68, 0)
    assert (
        "at 1:05"
        in journalist.get(f"/recordings/{alone.pk}/quotation/?start=65&end=68").json()["citation"]
    )
    assert upload(("2024-03-04 news.en.srt", SRT)) == [alone]

    (whole,) = upload(("2024-03-04 news.wav", cut("monday-morning", 0, 8)))
    assert whole == alone and "Hardly any of 2024-03-04 news.en.srt is spoken" in whole.flaw
    assert search("June").total == 0 and whole.words[0].origin == "recognised"


def test_a_track_of_captions_needs_no_recognition_where_it_is_trusted(upload, tmp_path):
    Collection.objects.update(trusts_captions=True)
    (tmp_path / "a.srt").write_text(SRT.replace("01:0", "00:0"))
    film = media.write_captioned(
        tmp_path / "a.mkv", cut("monday-morning", 0, 9), tmp_path / "a.srt"
    )

    (recording,) = upload(("a.mkv", film.read_bytes()))

    assert text_of(recording.words) == "The harbour is shut. It opens in June."
    assert (recording.words[0].start, KeptPass.objects.count(), recording.speakers.count()) == (
        1,
        0,
        1,
    )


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


def test_a_script_with_no_recording_is_refused_with_the_cause(upload, collection):
    assert upload(("evening.txt", "Good evening.")) == []
    assert collection.uploads.get().message.startswith("No recording here is called evening")


def test_a_machines_advert_ranks_low_and_a_persons_is_hidden(transcribed, journalist):
    recording = transcribed(
        "Ferry ferry ferry tickets.", "A long report on a ferry and on much else."
    )
    advert, story = recording.stories.all()
    recording.stories.filter(pk=advert.pk).update(kind="advert")
    assert [hit.story for hit in search("ferry").page()] == [story, advert]

    journalist.post(
        f"/recordings/{recording.pk}/stories/",
        {"story": advert.pk, "action": "label", "kind": "advert"},
    )
    transcribed("Ferry ferry ferry tickets.", "A long report on a ferry.", recording=recording)

    assert (
        search("ferry").total,
        search("ferry kind:advert").total,
        search("tickets").similar,
    ) == (1, 1, [])


def test_stories_get_general_topics_and_then_the_collections_own(transcribed, admin, collection):
    transcribed(
        "The striker scored twice and United won the cup final.",
        "Snow and gales are expected tonight.",
    )
    drain()
    assert sorted(value.label for value in facets(search())["Topic"]) == ["sport", "weather"]

    rows = (
        "Title\n\nText;Label\n"
        + "a cup final;Games\nsnow tonight;Skies\n" * 4
        + "a striker;games\ngales;Skies\n"
    )
    address = f"/collections/{collection.pk}/topics/"
    admin.post(address, {"examples": SimpleUploadedFile("a.csv", rows.encode()), "language": "en"})
    drain()
    assert search("striker topic:games").total == search("snow", topic="Skies").total == 1

    few = SimpleUploadedFile("b.jsonl", b'{"text": "a", "topic": "x"}\n{"text": "b", "topic": "y"}')
    assert (
        "Each topic needs 5 examples"
        in admin.post(address, {"examples": few, "language": "en"}).text
    )
    admin.post(address, {"remove": "en"})
    drain()
    assert search("topic:sport").total == 1


def test_a_story_lists_the_articles_on_its_event_and_the_reverse(
    transcribed, admin, journalist, collection
):
    ferry, other, _ = media.stories_in("monday-morning")
    recording = transcribed(ferry, other, date="2024-03-04")
    rows = [
        {"title": title, "date": day, "text": ferry[60:]}
        for title, day in (("This <week>", "2024-03-03"), ("Last year", "2023-03-03"))
    ]
    file = SimpleUploadedFile("a.jsonl", "\n".join(map(json.dumps, rows)).encode())
    admin.post(f"/collections/{collection.pk}/texts/", {"uploads": file, "language": "en"})
    drain()

    first, second = recording.stories.all()
    page = journalist.get(first.get_absolute_url()).text
    assert "This &lt;week&gt;" in page and "Last year" not in page
    assert journalist.get(f"/api/v1/stories/{second.pk}/articles/").json() == []
    (article,) = journalist.get(f"/api/v1/stories/{first.pk}/articles/").json()
    assert [
        story["id"] for story in journalist.get(f"/api/v1/articles/{article['id']}/stories/").json()
    ] == [first.pk]
