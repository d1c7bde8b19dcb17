"""Where intake meets the bin: airings that share a file, and rows that wait."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from django.core.files.storage import default_storage
from django.db import connection, transaction

from bnsite.archive.file_matching import RecordingNames
from bnsite.archive.models import Recording
from bnsite.evaluation.fairness import fairness_notes
from bnsite.ingest import recordings
from bnsite.ingest.models import Expected, Sheet
from bnsite.workflows import bin
from tests.support.evaluating import Evaluating
from tests.support.intake import add_sheet, apply_sheet, archive, sound
from tests.support.services import is_newsroom
from tests.support.uploads import post_files

AIRINGS = "File,Date,Title\nsix.wav,2024-03-04,First\nsix.wav,2024-03-05,Repeat"


@pytest.fixture(params=[1, -1], ids=["file first", "sheet first"])
def airings(request, admin, collection):
    steps = [
        lambda: post_files(admin, collection, ("six.wav", sound("Monday"))),
        lambda: apply_sheet(admin, collection, AIRINGS),
    ]
    for act in steps[:: request.param]:
        act()
    return list(Recording.objects.order_by("date"))


def delete_now(recording):
    bin.discard(recording)
    bin.purge([recording])


@pytest.mark.parametrize("n", [0, 1])
def test_each_row_is_deleted_with_its_own_airing(airings, n):
    delete_now(airings.pop(n))

    assert [row.details["title"] for row in Expected.objects.all()] == [airings[0].title]


@pytest.mark.parametrize("n", [0, 1])
def test_a_removed_airing_does_not_date_tomorrows_file(admin, collection, airings, n):
    bin.discard(airings[n])

    post_files(admin, collection, ("six.wav", sound("Wednesday")))

    assert archive(collection)[1:] == [("Wednesday", "", "date unknown, six")]


def test_a_file_in_the_place_of_one_that_aired_twice_airs_twice(admin, collection, airings):
    bin.discard_recordings(collection, Recording.objects.all())

    post_files(admin, collection, ("six.wav", sound("right")))

    assert [row[2] for row in archive(collection)] == [
        "4 March 2024, First",
        "5 March 2024, Repeat",
    ]


def test_a_removed_old_edition_does_not_date_a_new_one(admin, collection):
    apply_sheet(admin, collection, "File,Date\nsix.wav,2024-03-04")
    for day in ("Monday", "Tuesday"):
        post_files(admin, collection, ("six.wav", sound(day)))
    bin.discard(Recording.objects.get(date="2024-03-04"))

    post_files(admin, collection, ("six.wav", sound("Wednesday")))

    assert [row[2] for row in archive(collection)] == ["date unknown, six"] * 2


def test_a_waiting_spreadsheet_loses_only_the_deleted_airings_rows(admin, collection, airings):
    add_sheet(admin, collection, f"{AIRINGS}\nsix.wav,2024-03-06,Tomorrow")

    def titles():
        return [cells["title"] for _, cells in Sheet.objects.get().rows]

    delete_now(airings[1])
    assert titles() == ["First", "Tomorrow"]
    delete_now(airings[0])
    assert titles() == ["Tomorrow"]


def test_a_reference_named_as_a_file_goes_to_its_first_airing(collection, airings):
    names = RecordingNames(collection)

    assert names.match("six.txt").recording == airings[0].pk
    assert names.match("repeat.txt").recording == airings[1].pk


@pytest.mark.django_db(transaction=True)
def test_an_import_that_is_interrupted_after_its_commit_keeps_the_original(
    collection, tmp_path, monkeypatch
):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(recordings, "lock_intake", lambda _: transaction.on_commit(interrupt))
    (path := tmp_path / "six.wav").write_bytes(sound("Monday"))

    with pytest.raises(KeyboardInterrupt):
        recordings.ingest_recording(collection, path.name, path, {})

    assert default_storage.exists(Recording.objects.get().original.name)


def test_a_report_says_that_another_airing_was_tuned_on(evaluator, collection, airings):
    Evaluating(evaluator, collection).keep({"repeat.txt": "Good evening."})
    collection.tunings.create(
        weights={}, fitted_on=[airings[0].pk], checked_on=[], before=0.2, after=0.1
    )

    (note,) = fairness_notes(collection, {airings[1]: "en"})

    assert note.startswith("The tuning set includes Repeat")


@pytest.mark.slow
@pytest.mark.skipif(not is_newsroom(), reason="SQLite has one writer at a time")
@pytest.mark.django_db(transaction=True)
def test_an_airing_that_comes_while_the_last_is_deleted_has_its_sound(admin, collection):
    post_files(admin, collection, ("six 2024-03-04.wav", sound("a")))
    is_deleting = Event()

    def delete_slowly(recording):
        with closing(connection), transaction.atomic():
            delete_now(recording)
            is_deleting.set()
            time.sleep(1)

    with ThreadPoolExecutor() as pool:
        deletion = pool.submit(delete_slowly, Recording.objects.get())
        assert is_deleting.wait(30)
        post_files(admin, collection, ("six 2024-03-05.wav", sound("a")))
        deletion.result()

    assert archive(collection) == [("a", "", "5 March 2024, six 2024-03-05")]
