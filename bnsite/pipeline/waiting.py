"""See a collection's jobs through, with or without a running site."""

import time

from django.utils import timezone

from bnsite.archive.models import Collection
from bnsite.pipeline import queue
from bnsite.pipeline.models import Job
from bnsite.search import index

NEEDED = [Job.Kind.UNPACK, Job.Kind.TRAIN, Job.Kind.TRANSCRIBE, Job.Kind.EMBED]


def wait_until_searchable(collection: Collection) -> list[str]:
    """Work on the jobs beside any worker that there is. Return what failed."""
    from bnsite.pipeline.worker import run_jobs

    began, jobs = timezone.now(), Job.objects.filter(collection=collection, kind__in=NEEDED)
    try:
        run_jobs(jobs)
        while jobs.filter(state__in=[Job.State.WAITING, Job.State.RUNNING]).exists():
            time.sleep(0.2)
            queue.recover_stale()
            run_jobs(jobs)
    finally:
        queue.release(queue.running().filter(worker=queue.worker_name()))
    index.catch_up()
    return [
        f"{job}: {job.error}" for job in jobs.filter(state=Job.State.FAILED, changed__gte=began)
    ]
