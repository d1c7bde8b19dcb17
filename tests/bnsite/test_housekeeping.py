from datetime import timedelta

import pytest
from django.utils import timezone

from bnsite.archive.models import LoggedChange, Transcript
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.upkeep.housekeeping import tidy_archive
from bnsite.workflows import derived
from tests.support.jobs import drain
from tests.support.searching import titles


def ago(days):
    return timezone.now() - timedelta(days)


@pytest.mark.parametrize(("days", "left"), [(0, 2), (2, 1)])
def test_a_superseded_transcript_is_pruned_after_a_day(transcribed, days, left):
    recording = transcribed("New storm.", recording=transcribed("Old storm."))
    Transcript.objects.update(created=ago(days))

    tidy_archive()

    assert recording.transcripts.count() == left
    assert titles("storm") == ["New storm"]


def test_the_change_log_is_pruned_but_for_its_newest_row(transcribed):
    transcribed("Storm at sea."), transcribed("Storm on land.")
    LoggedChange.objects.update(created=ago(8))

    tidy_archive()

    assert LoggedChange.objects.count() == 1


def test_an_index_that_the_pruned_log_has_left_behind_misses_nothing(transcribed):
    transcribed("Storm at sea.")
    assert titles("storm") == ["Storm at sea"]
    transcribed("Storm on land."), transcribed("Calm.")
    LoggedChange.objects.update(created=ago(8))

    tidy_archive()

    assert sorted(titles("storm")) == ["Storm at sea", "Storm on land"]


def test_pruning_old_jobs_makes_nothing_stale(transcribed, journalist):
    recording = transcribed("Storm at sea.")
    journalist.post(
        f"/recordings/{recording.pk}/corrections/", {"start": 0, "end": 1, "text": "Fog"}
    )
    drain()
    Job.objects.update(changed=ago(31))

    tidy_archive()
    derived.sweep()

    assert not queue.waiting().exists()


@pytest.mark.parametrize(("later", "left"), [("done", []), ("cancelled", ["transcribe"])])
def test_a_cancelled_transcription_goes_with_the_rescore_that_made_it_good(collection, later, left):
    recording = collection.recordings.create(title="Bulletin")
    for kind, state in (("transcribe", "cancelled"), ("rescore", later)):
        recording.jobs.create(kind=kind, state=state, priority=1, changed=ago(31))

    tidy_archive()

    assert [job.kind for job in recording.jobs.all()] == left
