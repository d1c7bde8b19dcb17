from datetime import timedelta

import pytest
from django.utils import timezone

from bnsite.archive.models import Collection
from bnsite.pipeline import queue
from bnsite.pipeline.attempt import Attempt, JobLostError
from bnsite.pipeline.models import Job


def stop_the_heartbeat():
    Job.objects.update(heartbeat=timezone.now() - timedelta(hours=1))
    queue.sweep()


def test_jobs_are_claimed_once_and_best_first(collection):
    for kind in (Job.Kind.RESCORE, Job.Kind.TRANSCRIBE, Job.Kind.TRAIN, Job.Kind.TRAIN):
        queue.enqueue(kind, collection)

    assert [job.kind for job in iter(queue.claim, None)] == ["train", "transcribe", "rescore"]


def test_a_job_that_keeps_killing_its_worker_is_set_aside(collection):
    queue.enqueue(Job.Kind.TUNE, collection)

    for _ in range(queue.MOST_ATTEMPTS):
        assert queue.claim()
        stop_the_heartbeat()

    assert Job.objects.get().status.startswith("Failed. The worker stopped 3 times")


def test_stopping_the_site_costs_no_attempt(collection):
    queue.enqueue(Job.Kind.TUNE, collection)
    queue.claim()

    queue.release(queue.running())

    assert queue.claim().attempt == 1


def test_a_worker_that_lost_its_job_saves_nothing(collection):
    queue.enqueue(Job.Kind.TUNE, collection)
    slow = Attempt(queue.claim())
    stop_the_heartbeat()
    queue.claim()

    with pytest.raises(JobLostError), slow.finishing():
        Collection.objects.create(name="Too late")

    assert Collection.objects.count() == 1
    assert Job.objects.get().state == Job.State.RUNNING
