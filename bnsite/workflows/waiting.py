"""See a collection's jobs through, with or without a running site."""

import time

from django.db.models import QuerySet
from django.utils import timezone

from bnsite.archive.models import Collection
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.search import index
from bnsite.workflows.derived import schedule

NEEDED = [
    Job.Kind.UNPACK,
    Job.Kind.TRAIN,
    Job.Kind.TRANSCRIBE,
    Job.Kind.EMBED,
    Job.Kind.TOPICS,
    Job.Kind.ESTIMATE,
]


def wait_until_searchable(collection: Collection) -> list[str]:
    """Work on the jobs beside any worker that there is. Return what failed."""
    from bnsite.workflows.tasks import run_jobs

    began, jobs = timezone.now(), Job.objects.filter(collection=collection, kind__in=NEEDED)
    try:
        while _has_work(collection, jobs):
            queue.hasten(jobs)
            run_jobs(jobs)
            time.sleep(0.05)
            queue.recover_stale()
    finally:
        queue.release(queue.running().filter(worker=queue.worker_name()))
    index.catch_up()
    return [
        f"{job}: {job.error}" for job in jobs.filter(state=Job.State.FAILED, changed__gte=began)
    ]


def _has_work(collection: Collection, jobs: QuerySet[Job]) -> bool:
    unfinished = jobs.filter(state__in=queue.UNFINISHED)
    if not unfinished.exists():
        # Another worker may have finished a job, and not yet queued what follows it.
        schedule(collection)
    return unfinished.exists()
