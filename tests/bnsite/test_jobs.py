from datetime import timedelta

import pytest
from django.utils import timezone

from bnsite.archive.models import Collection
from bnsite.ingest.recordings import ingest_recording
from bnsite.jobs import queue
from bnsite.jobs.attempt import Attempt, JobLostError
from bnsite.jobs.models import Checkpoint, Job
from bnsite.workflows.rescore import enqueue_rescoring
from tests.support import media
from tests.support.jobs import drain
from tests.support.media import MATERIAL, WHISPER
from transcription.diarisation import diariser
from transcription.diarisation.speaker_encoders import Resemblyzer
from transcription.recognisers.whisper.recogniser import WhisperRecogniser
from transcription.transcriber import Transcriber


def stop_the_heartbeat():
    Job.objects.update(heartbeat=timezone.now() - timedelta(hours=1))
    queue.sweep()


def test_the_most_urgent_job_is_claimed_first_and_a_second_like_it_is_not_queued(collection):
    for kind in (Job.Kind.RESCORE, Job.Kind.TRANSCRIBE, Job.Kind.TRAIN, Job.Kind.TRAIN):
        queue.enqueue(kind, collection)

    assert [job.kind for job in iter(queue.claim, None)] == ["train", "transcribe", "rescore"]


def test_a_job_that_keeps_killing_its_worker_is_set_aside_and_listed(collection, admin):
    queue.enqueue(Job.Kind.TUNE, collection)

    for _ in range(3):
        assert queue.claim()
        stop_the_heartbeat()

    assert "The worker stopped 3 times" in admin.get("/jobs/").text
    admin.post("/jobs/failed/", {"action": "retry"})
    assert queue.claim().crashes == 0


def test_stopping_the_site_counts_as_no_crash(collection):
    queue.enqueue(Job.Kind.TUNE, collection)
    queue.claim()

    queue.release(queue.running())

    assert queue.claim().crashes == 0


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_a_worker_that_lost_its_job_saves_nothing(collection, admin, is_cancelled):
    queue.enqueue(Job.Kind.TUNE, collection)
    slow = Attempt(queue.claim())
    if is_cancelled:
        admin.post(f"/jobs/{slow.job.pk}/", {"action": "cancel"})
    else:
        stop_the_heartbeat()
        queue.claim()

    with pytest.raises(JobLostError), slow.finishing():
        Collection.objects.create(name="Too late")

    assert Collection.objects.count() == 1


def test_an_admin_can_put_a_job_first(collection, admin):
    for kind in (Job.Kind.TRAIN, Job.Kind.RESCORE):
        queue.enqueue(kind, collection)

    admin.post(f"/api/v1/jobs/{Job.objects.last().pk}/steer/", {"action": "first"})

    assert queue.claim().kind == "rescore"


@pytest.fixture
def failed(transcribed, collection):
    """The failed transcription of a recording that has words from before."""
    recording = transcribed("Storm at sea.")
    Job.objects.all().delete()
    queue.enqueue(Job.Kind.TRANSCRIBE, collection, recording)
    Attempt(queue.claim()).fail("The model did not load.")
    return Job.objects.get()


def rescore(collection, outcome):
    enqueue_rescoring(collection)
    Job.objects.filter(kind=Job.Kind.RESCORE).update(state=outcome)


def test_a_rescore_takes_a_failure_off_the_list(failed, admin, collection):
    rescore(collection, Job.State.DONE)

    assert admin.get("/api/v1/jobs/overview/").json()["attention"]["failures"] == []


def test_a_cancelled_rescore_leaves_a_failure_on_the_list(failed, admin, collection):
    rescore(collection, Job.State.CANCELLED)

    assert admin.get("/api/v1/jobs/overview/").json()["attention"]["failures"] == [failed.pk]


@pytest.mark.parametrize(("outcome", "is_queued"), [("done", False), ("cancelled", True)])
def test_a_failure_is_tried_again_only_if_no_rescore_has_put_it_right(
    failed, admin, collection, outcome, is_queued
):
    rescore(collection, outcome)

    admin.post(f"/jobs/{failed.pk}/", {"action": "retry"})

    assert queue.waiting().exists() == is_queued


def test_a_cancelled_rescore_does_not_make_a_recording_read_cancelled(
    transcribed, collection, journalist
):
    transcribed("Storm at sea.")

    rescore(collection, Job.State.CANCELLED)

    assert "Cancelled" not in journalist.get(collection.get_absolute_url()).text


@pytest.mark.slow
def test_a_backfill_makes_way_for_a_new_upload_and_then_repeats_no_work(
    collection, tmp_path, monkeypatch
):
    Collection.objects.update(model=WHISPER, glossary="Velmora")
    monkeypatch.setattr(WhisperRecogniser, "batch_size", 1)
    monkeypatch.setattr(diariser, "WINDOWS_AT_ONCE", 4)
    old, _ = ingest_recording(
        collection, "old.opus", MATERIAL / "monday-evening.opus", {}, Job.Priority.BACKFILL
    )
    speech = media.audio("monday-morning")
    short = media.write(tmp_path / "new.wav", speech[:100_000])
    shorter = media.write(tmp_path / "newer.wav", speech[100_000:150_000])

    def watch(owner, method, describe, upload=short):
        calls, plain = [], getattr(owner, method)

        def watched(self, first, *rest):
            calls.append((queue.running().get().recording.title, describe(first)))
            if calls[-1][0] == "old":
                ingest_recording(collection, upload.name, upload, {})
            return plain(self, first, *rest)

        monkeypatch.setattr(owner, method, watched)
        return calls

    inferred = watch(WhisperRecogniser, "infer", lambda chunks: chunks[0].timeline.end)
    searched = watch(Transcriber, "search", lambda evidence: evidence.outputs[0].timeline.end)
    embedded = watch(Resemblyzer, "__call__", lambda windows: windows.tobytes(), shorter)

    drain(Job.Kind.TRANSCRIBE)

    old.refresh_from_db()
    assert [title for title, _ in inferred] == ["old", "new", "old", "old", "newer"]
    assert searched == inferred
    assert [title for title, _ in embedded][:4] == ["new", "old", "newer", "old"]
    assert len(set(embedded)) == len(embedded)
    assert media.errors_against(media.script("monday-evening"), old.words).rate < 0.1
    assert old.transcripts.count() == 1
    assert not Checkpoint.objects.exists()
