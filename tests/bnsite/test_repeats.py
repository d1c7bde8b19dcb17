"""Jingles, reruns and adverts, from an upload on, with real models."""

import pytest
from django.db import connection

from bnsite.archive.models import Collection, Peaks, Recording, Repeat
from bnsite.jobs.models import Job
from bnsite.repeats.labelling import AT_ONCE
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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.fixture
def advert(transcribed, collection):
    """A repeat in more recordings than change at once, in the middle of a story."""
    repeat = collection.repeats.create(length=4, peaks=b"")
    for _ in range(AT_ONCE + 1):
        recording = transcribed("The harbour is shut. Buy Zing soap today. It opens in June.")
        repeat.spots.create(recording=recording, start=4, end=8)
        Peaks.objects.create(recording=recording, packed=repeat.peaks, is_compared=True)
    return repeat


def test_a_repeat_is_shown_with_its_own_words(advert, admin, collection):
    page = admin.get(f"/collections/{collection.pk}/repeats/").text

    assert "“Buy Zing soap today.”" in page
    assert "harbour" not in page


def test_the_list_of_repeats_outlives_a_search_that_runs_meanwhile(advert, admin, collection):
    def replace_airings(execute, sql, *rest):
        if sql.startswith('SELECT "archive_spot"'):
            execute("UPDATE archive_spot SET id = id + 100", (), *rest[1:])
        return execute(sql, *rest)

    with connection.execute_wrapper(replace_airings):
        page = admin.get(f"/collections/{collection.pk}/repeats/")

    assert "6 airings" in page.text


def test_undo_brings_every_airing_back(advert, admin):
    admin.post(f"/repeats/{advert.pk}/", {"kind": "advert"})
    drain(Job.Kind.REPEATS)
    assert search("soap").total == 0

    admin.post(f"/repeats/{advert.pk}/", {"kind": "advert", "undo": ""})
    drain(Job.Kind.REPEATS)

    assert search('"shut buy zing"').total == AT_ONCE + 1
    assert admin.get(f"/api/v1/repeats/{advert.pk}/").json()["is_confirmed"] is False
