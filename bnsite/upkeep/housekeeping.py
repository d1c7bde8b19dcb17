"""Delete what has been kept long enough."""

from datetime import datetime, timedelta

from django.core.management import call_command
from django.db.models import F
from django.utils import timezone

from bnsite.archive.models import LoggedChange, Transcript
from bnsite.core.models import Purge
from bnsite.ingest.unfinished import end_abandoned_uploads
from bnsite.jobs.models import Checkpoint, Job, Worker
from bnsite.jobs.queue import STOPPED, newest_of_each_subject, standing_failures
from bnsite.workflows.bin import purge_expired

ABANDONED = timedelta(days=7)
JOBS_KEPT = timedelta(days=30)
# An index that is further behind than this is built afresh.
LOG_KEPT = timedelta(days=7)
# Long enough for any request or job that had begun to read it.
SUPERSEDED_KEPT = timedelta(days=1)


def tidy_archive() -> None:
    now = timezone.now()
    purge_expired()
    end_abandoned_uploads(now - ABANDONED)
    Worker.objects.filter(seen__lt=now - ABANDONED).delete()
    Purge.objects.filter(is_wiped=True, created__lt=now - ABANDONED).delete()
    _prune_jobs(now)
    _prune_transcripts(now)
    _prune_change_log(now)
    call_command("clearsessions")


def _prune_jobs(now: datetime) -> None:
    stopped = Job.objects.filter(state__in=STOPPED, changed__lt=now - ABANDONED)
    Checkpoint.objects.filter(job__in=stopped).delete()
    old = Job.objects.filter(changed__lt=now - JOBS_KEPT)
    # Stopped jobs first: one that a deleted job had made good would stand again.
    old.filter(state=Job.State.FAILED).exclude(pk__in=standing_failures()).delete()
    cancelled = old.filter(state=Job.State.CANCELLED)
    cancelled.filter(kind=Job.Kind.RESCORE).delete()
    cancelled.exclude(pk__in=newest_of_each_subject(Job.objects.all())).delete()
    # The newest that has a basis is what says that a model or its weights are up to date.
    telling = newest_of_each_subject(Job.objects.exclude(basis=""))
    old.filter(state=Job.State.DONE).exclude(pk__in=telling).delete()


def _prune_transcripts(now: datetime) -> None:
    superseded = Transcript.objects.filter(
        pk__lt=F("recording__transcript"),
        recording__transcript__created__lt=now - SUPERSEDED_KEPT,
    )
    superseded.only("pk").delete()


def _prune_change_log(now: datetime) -> None:
    # The newest row stays, since an index that is up to date knows its place by that.
    if newest := LoggedChange.objects.last():
        LoggedChange.objects.filter(pk__lt=newest.pk, created__lt=now - LOG_KEPT).delete()
