"""Add, claim, steer and recover jobs."""

import os
import socket
import time
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Case, F, Max, Model, Q, QuerySet, Value, When
from django.db.models.functions import Least
from django.utils import timezone

from bnsite.jobs.broker import wake_worker
from bnsite.jobs.models import Job, Worker

Kind, Priority, State = Job.Kind, Job.Priority, Job.State
# Text comes before the recordings that it would improve.
PRIORITIES = {
    Kind.UNPACK: Priority.BRIEF,
    Kind.TRAIN: Priority.BRIEF,
    Kind.EMBED: Priority.BRIEF,
    Kind.MODELS: Priority.BRIEF,
    Kind.GATHER: Priority.BRIEF,
    Kind.MEND: Priority.NEW,
    Kind.TRANSCRIBE: Priority.NEW,
    Kind.VOICES: Priority.NEW,
    Kind.REPEATS: Priority.ASKED_FOR,
    Kind.TOPICS: Priority.BRIEF,
    Kind.ARTICLES: Priority.ASKED_FOR,
    Kind.TUNE: Priority.ASKED_FOR,
    Kind.COMPARE: Priority.ASKED_FOR,
    Kind.RESCORE: Priority.LAST,
    Kind.TRANSCODE: Priority.LAST,
    Kind.NAME: Priority.ASKED_FOR,
    Kind.RETRANSCRIBE: Priority.ASKED_FOR,
    Kind.ESTIMATE: Priority.ASKED_FOR,
}
# A job that has lost a worker lets its equals go first. Of new recordings, the newest go first.
ORDER = ("priority", "crashes", "-batch", "pk")
MOST_CRASHES = 3
# Uploads are taken in turn, since captions must be in before the recording that is sent after them.
ALONE = (
    Kind.UNPACK,
    Kind.TRAIN,
    Kind.NAME,
    Kind.EMBED,
    Kind.REPEATS,
    Kind.VOICES,
    Kind.TOPICS,
    Kind.ARTICLES,
    Kind.ESTIMATE,
    Kind.GATHER,
    Kind.MEND,
)
UNFINISHED = (State.WAITING, State.RUNNING)
STOPPED = (State.FAILED, State.CANCELLED)


def enqueue(
    kind: Job.Kind,
    collection: Model | None,
    recording: Model | None = None,
    priority: int | None = None,
    batch: int = 0,
    not_before: datetime | None = None,
    basis: str = "",
    **subject: object,
) -> None:
    """Add a job, unless the same one is waiting. That one then serves both callers."""
    what = {"kind": kind, "collection": collection, "recording": recording, **subject}
    priority = PRIORITIES[kind] if priority is None else priority
    # An update locks the row, so no worker can claim it before the caller's changes are committed.
    is_waiting = (
        waiting()
        .filter(**what)
        .update(
            priority=Least("priority", priority),
            # One that is wanted at once is not put off.
            not_before=not_before and Case(When(not_before__isnull=False, then=Value(not_before))),
            basis=basis,
        )
    )
    if not is_waiting:
        Job.objects.create(
            priority=priority, batch=batch, not_before=not_before, basis=basis, **what
        )
    transaction.on_commit(wake_if_idle, robust=True)


def new_batch() -> int:
    return time.time_ns() // 10**6


def worker_name(pid: int | None = None) -> str:
    return f"{socket.gethostname()}:{pid or os.getpid()}"


def waiting() -> QuerySet[Job]:
    return Job.objects.filter(state=State.WAITING)


def running() -> QuerySet[Job]:
    return Job.objects.filter(state=State.RUNNING)


def claimable(among: QuerySet[Job]) -> QuerySet[Job]:
    """Return the jobs that may start now.

    One job runs at a time on a recording, and one of each of ALONE on a collection and language.
    """
    busy = running().exclude(recording=None).values("recording")
    jobs = among.filter(state=State.WAITING).exclude(recording__in=busy)
    jobs = jobs.exclude(not_before__gt=timezone.now())
    for own in running().filter(kind__in=ALONE).values("kind", "collection", "language"):
        jobs = jobs.exclude(**own)
    return jobs


def claim(among: QuerySet[Job] | None = None) -> Job | None:
    while job := claimable(Job.objects.all() if among is None else among).order_by(*ORDER).first():
        now = timezone.now()
        # Of two workers that saw the same row, only one changes it.
        if (
            waiting()
            .filter(pk=job.pk, attempt=job.attempt)
            .update(
                state=State.RUNNING,
                attempt=job.attempt + 1,
                worker=worker_name(),
                stage="Starting",
                seconds_left=None,
                heartbeat=now,
                changed=now,
            )
        ):
            job.attempt += 1
            return job
    return None


def recover(jobs: QuerySet[Job]) -> None:
    """Queue jobs again after their worker died, but fail those that seem to be what kills it."""
    error = (
        f"The worker stopped {MOST_CRASHES} times on this, so it is set aside. It may need "
        f"more memory."
    )
    now = timezone.now()
    jobs.filter(crashes__gte=MOST_CRASHES - 1).update(state=State.FAILED, error=error, changed=now)
    jobs.update(state=State.WAITING, crashes=F("crashes") + 1, changed=now)


def release(jobs: QuerySet[Job]) -> None:
    """Put back in the queue the jobs that a worker let go on purpose."""
    jobs.update(state=State.WAITING, changed=timezone.now())


def cancel(jobs: QuerySet[Job]) -> int:
    """Cancel the jobs that are not done, and count them. A worker learns at its next report."""
    return jobs.exclude(state=State.DONE).update(state=State.CANCELLED, changed=timezone.now())


def retry(jobs: QuerySet[Job]) -> int:
    """Queue failed and cancelled jobs again, except those whose work a later job has taken over."""
    rest = Job.objects.filter(~Q(state=State.CANCELLED) | Q(pk__in=jobs))
    stopped = jobs.filter(state__in=STOPPED, pk__in=newest_of_each_subject(rest))
    count = stopped.update(
        state=State.WAITING, crashes=0, error="", not_before=None, changed=timezone.now()
    )
    transaction.on_commit(wake_if_idle, robust=True)
    return count


def reprioritise(jobs: QuerySet[Job], priority: int) -> int:
    if priority == Priority.URGENT:
        hasten(jobs)
    return jobs.filter(state__in=UNFINISHED).update(
        priority=priority, batch=new_batch(), changed=timezone.now()
    )


def hasten(jobs: QuerySet[Job]) -> None:
    """Let deferred jobs start now."""
    if jobs.filter(state=State.WAITING, not_before__isnull=False).update(not_before=None):
        transaction.on_commit(wake_if_idle, robust=True)


def newest_of_each_subject(jobs: QuerySet[Job]) -> QuerySet[Job, Any]:
    """Return their ids. A rescore does the same work as a transcription, and counts as one."""
    work = Case(When(kind=Kind.RESCORE, then=Value(Kind.TRANSCRIBE)), default="kind")
    keys = "collection", "recording", "language", "comparison", "upload", "retranscription"
    return jobs.values(*keys, work=work).annotate(newest=Max("pk")).values("newest")


def standing_failures() -> QuerySet[Job]:
    """Return the failed jobs that no later job has made good."""
    latest = newest_of_each_subject(Job.objects.exclude(state=State.CANCELLED))
    failed = Job.objects.filter(state=State.FAILED)
    return failed.filter(pk__in=latest) if failed.exists() else failed


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gte=timezone.now() - _stale_after())


def wake_if_idle() -> None:
    """Wake a worker if one is idle. A busy one finds its next job, so no messages pile up."""
    if live_workers().exclude(name__in=running().values("worker")).exists():
        wake_worker()


def recover_stale() -> None:
    if (stale := running().filter(heartbeat__lt=timezone.now() - _stale_after())).exists():
        recover(stale)


def sweep() -> None:
    """Recover jobs whose heartbeat has stopped, and make up for a lost message."""
    recover_stale()
    if claimable(Job.objects.all()).exists():
        wake_if_idle()


def _stale_after() -> timedelta:
    return timedelta(seconds=settings.STALE_SECONDS)
