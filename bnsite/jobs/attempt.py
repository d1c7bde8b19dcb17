"""A worker's hold on one job."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bnsite.core.digests import digest_of
from bnsite.core.periodic import run_periodically
from bnsite.jobs.models import Job
from bnsite.jobs.queue import claimable, live_workers, release, running, worker_name
from transcription.words import Seconds

REPORT_SECONDS = 0.3


class JobLostError(Exception):
    """The job was cancelled, deleted, or given to another worker."""


class OutrankedError(Exception):
    """The job has saved what it did, and gone back to the queue."""


class Attempt:
    def __init__(self, job: Job, among: QuerySet[Job] | None = None) -> None:
        """`among` are the jobs that this worker takes."""
        self.job, self._among = job, Job.objects.all() if among is None else among
        self._row = running().filter(pk=job.pk, attempt=job.attempt, worker=worker_name())
        self._stage = ""
        self._reported = self._began = self._first_share = 0.0

    def report(self, stage: str, share: float = 0, length: Seconds | None = None) -> None:
        """Show how far the job is. With the `length` of its audio, show its speed too."""
        now, share = time.monotonic(), min(share, 1)
        if stage != self._stage:
            self._stage, self._began, self._first_share = stage, now, share
        elif now - self._reported < REPORT_SECONDS and share < 1:
            return
        self._reported = now
        gained, taken = share - self._first_share, now - self._began
        left = taken * (1 - share) / gained if gained > 0 else None
        speed = {"speed": gained * length / taken} if length and gained > 0 else {}
        self._update(stage=stage, progress=share, seconds_left=left, **speed)

    def note_progress(self) -> None:
        """Let earlier crashes lapse, since work is saved that no attempt will repeat."""
        self._update(crashes=0)

    def remembered(self, inputs: object, make: Callable[[], bytes]) -> bytes:
        """Return what `make` gives, or what it gave for the same inputs in an earlier attempt."""
        key = digest_of(inputs)
        if saved := self.job.checkpoints.filter(key=key).first():
            return bytes(saved.value)
        value = make()
        with transaction.atomic():
            self.note_progress()
            self.job.checkpoints.create(key=key, value=value)
        return value

    def lower_to(self, priority: int) -> None:
        self._row.filter(priority__lt=priority, priority__gt=Job.Priority.URGENT).update(
            priority=priority
        )

    def report_and_make_way(self, stage: str, share: float = 0) -> None:
        """Do both, but seldom enough to be called from a tight loop."""
        before = self._reported
        self.report(stage, share)
        if self._reported != before:
            self.make_way()

    def make_way(self) -> None:
        """Go back to the queue if a more urgent job waits. Call it wherever that costs little."""
        if (priority := self._row.values_list("priority", flat=True).first()) is None:
            raise JobLostError
        is_anyone_free = live_workers().exclude(name__in=running().values("worker")).exists()
        pressing = claimable(self._among).filter(priority__lt=priority, not_before=None)
        if not is_anyone_free and pressing.exists():
            release(self._row)
            raise OutrankedError

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Finish the job with this block. What it saves is kept only if the job is still ours."""
        with transaction.atomic():
            self.finish()
            yield

    def finish(self) -> None:
        self._update(state=Job.State.DONE, stage="", progress=1)
        self.job.checkpoints.all().delete()

    def fail(self, message: str) -> bool:
        """Record a failure. Return False if the job is no longer ours."""
        return bool(self._row.update(state=Job.State.FAILED, error=message, changed=timezone.now()))

    @contextmanager
    def beating(self) -> Iterator[None]:
        over = threading.Event()
        run_periodically(
            lambda: self._row.update(heartbeat=timezone.now()), settings.STALE_SECONDS / 6, over
        )
        try:
            yield
        finally:
            over.set()

    def _update(self, **fields: object) -> None:
        if not self._row.update(changed=timezone.now(), **fields):
            raise JobLostError
