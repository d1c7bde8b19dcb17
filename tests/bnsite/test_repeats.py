"""Jingles, reruns and adverts, from an upload on, with real models."""

import pytest

from bnsite.archive.models import Collection, Recording, Repeat
from bnsite.jobs.models import Job
from tests.support import media
from tests.support.jobs import drain
from tests.support.searching import search
from tests.support.uploads import cut, post_files
from transcription.words import text_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def upload(admin, collection):
    Collection.objects.update(model=media.WHISPER)

    def send(*files):
        post_files(admin, collection, *files)
        drain(Job.Kind.TRANSCRIBE, Job.Kind.REPEATS)
        return list(Recording.objects.order_by("pk"))

    return send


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
    drain(Job.Kind.REPEATS)
    assert search(phrase).total == 0
    assert search(f"{phrase} kind:advert").total == 2
    assert search(f'"{text_of(first.words[6:11])}"').total == 1

    admin.post(f"/repeats/{rerun.pk}/", {"kind": "rerun"})
    drain(Job.Kind.REPEATS)
    assert search(phrase).total == 2


def test_an_example_that_an_admin_marks_is_found_in_later_recordings(upload, admin):
    (first,) = upload(("a.wav", cut("monday-morning", 0, 16)))

    admin.post(f"/recordings/{first.pk}/examples/", {"start": 0, "end": 8, "kind": "ident"})
    _, second = upload(("b.wav", cut("monday-evening", 0, 10), cut("monday-morning", 0, 8)))

    assert [(story.kind, story.is_confirmed) for story in second.stories.all()] == [
        ("story", False),
        ("ident", True),
    ]


def test_an_example_that_is_too_short_is_refused(upload, admin):
    (recording,) = upload(("a.wav", cut("monday-morning", 0, 4)))

    refused = admin.post(
        f"/recordings/{recording.pk}/examples/",
        {"start": 3, "end": 3.5, "kind": "ident"},
        follow=True,
    )

    assert "An example must be longer than 1 s" in refused.text


def test_a_machines_advert_ranks_low(transcribed):
    recording = transcribed(
        "Ferry ferry ferry tickets.", "A long report on a ferry and on much else."
    )
    advert, story = recording.stories.all()
    recording.stories.filter(pk=advert.pk).update(kind="advert")

    assert [hit.story for hit in search("ferry").page()] == [story, advert]


def test_a_persons_advert_is_hidden_also_after_a_new_transcript(transcribed, journalist):
    recording = transcribed(
        "Ferry ferry ferry tickets.", "A long report on a ferry and on much else."
    )
    advert, _ = recording.stories.all()

    journalist.post(
        f"/recordings/{recording.pk}/stories/",
        {"story": advert.pk, "action": "label", "kind": "advert"},
    )
    transcribed("Ferry ferry ferry tickets.", "A long report on a ferry.", recording=recording)

    assert search("ferry").total == 1
    assert search("ferry kind:advert").total == 1
    assert search("tickets").similar == []
