from datetime import timedelta

import pytest
from django.utils import timezone

from bnsite.archive.models import Collection
from bnsite.ingest.recordings import take_in
from bnsite.jobs import queue
from bnsite.jobs.attempt import Attempt, JobLostError
from bnsite.jobs.models import Job
from tests.support import media
from tests.support.jobs import drain
from tests.support.media import MATERIAL, WHISPER
from transcription.recognisers.whisper.recogniser import WhisperRecogniser
from transcription.words import text_of


def stop_the_heartbeat():
    Job.objects.update(heartbeat=timezone.now() - timedelta(hours=1))
    queue.sweep()


def test_jobs_are_claimed_once_and_best_first(collection):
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


def test_a_backfill_makes_way_for_a_new_upload_and_then_hears_no_chunk_twice(
    collection, tmp_path, monkeypatch
):
    Collection.objects.update(model=WHISPER)
    monkeypatch.setattr(WhisperRecogniser, "batch_size", 1)
    old, _ = take_in(
        collection, "old.opus", MATERIAL / "monday-evening.opus", {}, Job.Priority.BACKFILL
    )
    short = media.write(tmp_path / "new.wav", media.audio("monday-morning")[:100_000])
    heard, hear = [], WhisperRecogniser.infer

    def watched(self, chunks, *options):
        heard.append((queue.running().get().recording.title, chunks[0].timeline.end))
        take_in(collection, "new.wav", short, {})
        return hear(self, chunks, *options)

    monkeypatch.setattr(WhisperRecogniser, "infer", watched)

    drain()

    assert [title for title, _ in heard] == ["old", "new", "old", "old"]
    assert len(set(heard)) == 4
    old.refresh_from_db()
    assert media.errors_against(media.script("monday-evening"), old.words).rate < 0.1
    assert text_of(old.words).count("Good evening") == old.transcripts.count() == 1
