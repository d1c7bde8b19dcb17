"""Add, claim and recover jobs."""

import os
import socket
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.models import Comparison
from bnsite.pipeline.celery import wake_worker
from bnsite.pipeline.models import Job

# Text comes before the recordings that it would improve, and new recordings before old ones.
PRIORITIES = {
    Job.Kind.TRAIN: 0,
    Job.Kind.TRANSCRIBE: 1,
    Job.Kind.EMBED: 1,
    Job.Kind.TUNE: 2,
    Job.Kind.COMPARE: 3,
    Job.Kind.RESCORE: 3,
    Job.Kind.NAME: 4,
}
STALE_AFTER = timedelta(seconds=60)
MOST_ATTEMPTS = 3


def enqueue(
    kind: Job.Kind,
    collection: Collection | None,
    recording: Recording | None = None,
    language: str = "",
    comparison: Comparison | None = None,
) -> None:
    """A job that is still waiting will see the same data as a second one would."""
    what = {
        "kind": kind,
        "collection": collection,
        "recording": recording,
        "language": language,
        "comparison": comparison,
    }
    if not Job.objects.filter(state=Job.State.WAITING, **what).exists():
        Job.objects.create(priority=PRIORITIES[kind], **what)
        transaction.on_commit(wake_worker, robust=True)


@transaction.atomic
def enqueue_rescoring(collection: Collection) -> int:
    """Return how many recordings will be rescored, or are already waiting for a job."""
    waiting = collection.jobs.filter(state=Job.State.WAITING).exclude(recording=None)
    kind, recordings = Job.Kind.RESCORE, collection.recordings.exclude(original="")
    Job.objects.bulk_create(
        Job(kind=kind, collection=collection, recording_id=pk, priority=PRIORITIES[kind])
        for pk in recordings.exclude(jobs__in=waiting).values_list("pk", flat=True)
    )
    transaction.on_commit(wake_worker, robust=True)
    return recordings.count()


def worker_name(pid: int | None = None) -> str:
    return f"{socket.gethostname()}:{pid or os.getpid()}"


def claim(among: QuerySet[Job] | None = None) -> Job | None:
    waiting = (Job.objects.all() if among is None else among).filter(state=Job.State.WAITING)
    while job := waiting.order_by("priority", "pk").first():
        now = timezone.now()
        # Of two workers that saw the same row, only one changes it.
        if waiting.filter(pk=job.pk, attempt=job.attempt).update(
            state=Job.State.RUNNING,
            attempt=job.attempt + 1,
            worker=worker_name(),
            stage="Starting",
            progress=0,
            seconds_left=None,
            heartbeat=now,
            changed=now,
        ):
            job.attempt += 1
            return job
    return None


def running() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.RUNNING)


def recover(jobs: QuerySet[Job]) -> None:
    """Their worker died. Try again, unless they seem to be what kills it."""
    error = f"The worker stopped {MOST_ATTEMPTS} times while on this. It may be out of memory."
    now = timezone.now()
    jobs.filter(attempt__gte=MOST_ATTEMPTS).update(state=Job.State.FAILED, error=error, changed=now)
    jobs.update(state=Job.State.WAITING, changed=now)


def release(jobs: QuerySet[Job]) -> None:
    """Their worker was stopped on purpose, so the attempt does not count."""
    jobs.update(state=Job.State.WAITING, attempt=F("attempt") - 1, changed=timezone.now())


def recover_stale() -> None:
    if (stale := running().filter(heartbeat__lt=timezone.now() - STALE_AFTER)).exists():
        recover(stale)


def sweep() -> None:
    """Recover jobs whose heartbeat has stopped, and make up for a lost message."""
    recover_stale()
    if Job.objects.filter(state=Job.State.WAITING).exists() and not running().exists():
        wake_worker()
