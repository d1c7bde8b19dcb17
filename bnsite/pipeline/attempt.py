"""A worker's hold on one job."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from bnsite.pipeline.models import Job
from bnsite.pipeline.queue import release, running, worker_name

HEARTBEAT_SECONDS = 10
REPORT_SECONDS = 0.3


class JobLostError(Exception):
    """The job was deleted, or given to another worker."""


class OutrankedError(Exception):
    """The job has saved what it did, and gone back to the queue."""


class Attempt:
    def __init__(self, job: Job, among: QuerySet[Job] | None = None) -> None:
        """`among` are the jobs that this worker takes."""
        self.job, self._among = job, Job.objects.all() if among is None else among
        self._row = running().filter(pk=job.pk, attempt=job.attempt, worker=worker_name())
        self._stage = ""
        self._reported = self._began = self._first_share = 0.0

    def report(self, stage: str, share: float = 0) -> None:
        now, share = time.monotonic(), min(share, 1)
        if stage != self._stage:
            self._stage, self._began, self._first_share = stage, now, share
        elif now - self._reported < REPORT_SECONDS:
            return
        self._reported = now
        gained = share - self._first_share
        left = (now - self._began) * (1 - share) / gained if gained > 0 else None
        self._update(stage=stage, progress=share, seconds_left=left)

    def make_way(self) -> None:
        """Call this wherever the job could be taken up again at little cost."""
        if self._among.filter(state=Job.State.WAITING, priority__lt=self.job.priority).exists():
            release(self._row)
            raise OutrankedError

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """What this block saves is kept only if the job is still ours, and so only once."""
        with transaction.atomic():
            self._update(state=Job.State.DONE, progress=1)
            yield

    def fail(self, message: str) -> bool:
        """False if the job is no longer ours."""
        return bool(self._row.update(state=Job.State.FAILED, error=message, changed=timezone.now()))

    @contextmanager
    def beating(self) -> Iterator[None]:
        over = threading.Event()

        def beat() -> None:
            while not over.wait(HEARTBEAT_SECONDS):
                with suppress(DatabaseError):  # One missed beat is no reason to stop beating.
                    self._row.update(heartbeat=timezone.now())
            connection.close()

        threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            over.set()

    def _update(self, **fields: object) -> None:
        if not self._row.update(changed=timezone.now(), **fields):
            raise JobLostError
