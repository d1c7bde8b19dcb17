"""Uploads that are not taken in yet, and the end of those that never will be."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from bnsite.ingest.models import Slice, Upload
from bnsite.jobs.models import Job
from bnsite.jobs.queue import STOPPED, UNFINISHED

State = Upload.State
ABANDONED = "It was never finished, so what had come was deleted. Send it again."


def unfinished_uploads() -> QuerySet[Upload]:
    """Return those that are half sent, that wait for a recording, or whose job has stopped.

    The last have the id of that job as `stopped_job`, and any `job_error`.
    """
    stopped = Job.objects.filter(upload=OuterRef("pk"), state__in=STOPPED)
    uploads = Upload.objects.annotate(
        stopped_job=Subquery(stopped.values("pk")[:1]),
        job_error=Subquery(stopped.values("error")[:1]),
    )
    return uploads.filter(
        Q(state__in=[State.RECEIVING, State.WAITING]) | Q(~_is_in_hand(), state=State.RECEIVED),
        collection__removed=None,
    ).defer("script")


def discard_upload(upload: Upload) -> bool:
    """Delete what has come of an unfinished upload. Tell whether it was one."""
    own = unfinished_uploads().filter(pk=upload.pk)
    return bool(_end(own, message="It was discarded.", is_dismissed=True))


def end_abandoned_uploads(before: datetime) -> None:
    """Delete the slices of uploads that nothing has happened to since then, and say so."""
    lately = Job.objects.filter(upload=OuterRef("pk"), changed__gte=before)
    idle = Upload.objects.filter(~_is_in_hand(), ~Exists(lately), changed__lt=before)
    _end(idle.filter(state__in=[State.RECEIVING, State.RECEIVED]), message=ABANDONED)
    # A job may have been cancelled between taking its file in and tidying up.
    Slice.objects.filter(upload__in=idle).delete()


def _is_in_hand() -> Exists:
    return Exists(Job.objects.filter(upload=OuterRef("pk"), state__in=UNFINISHED))


@transaction.atomic
def _end(uploads: QuerySet[Upload], **fields: object) -> int:
    """The row stays, so that a sender is told, and a watched folder does not offer it again."""
    ids = list(uploads.select_for_update(of=["self"]).values_list("pk", flat=True))
    Job.objects.filter(upload__in=ids).delete()
    Slice.objects.filter(upload__in=ids).delete()
    ended = Upload.objects.filter(pk__in=ids)
    return ended.update(state=State.REFUSED, received=0, script=None, **fields)
