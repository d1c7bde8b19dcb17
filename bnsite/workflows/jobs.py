"""Steer jobs, and tell which of them a reader should hear of."""

from collections.abc import Iterable

from django import forms
from django.db.models import QuerySet

from bnsite.jobs import queue
from bnsite.jobs.models import Job


def retry(jobs: QuerySet[Job]) -> int:
    """Queue stopped jobs again, unless what they work on is in the bin."""
    return queue.retry(jobs.filter(recording__removed=None, collection__removed=None))


ACTIONS = {
    "cancel": queue.cancel,
    "retry": retry,
    "first": lambda jobs: queue.reprioritise(jobs, Job.Priority.URGENT),
    "last": lambda jobs: queue.reprioritise(jobs, Job.Priority.LAST),
}


class ActionForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, name) for name in ACTIONS])


def latest_transcriptions(recordings: Iterable[int]) -> dict[int | None, Job]:
    """Return the job that says how each recording stands. A cancelled rescore changed nothing."""
    jobs = Job.objects.filter(
        recording__in=recordings, kind__in=[Job.Kind.TRANSCRIBE, Job.Kind.RESCORE]
    ).exclude(kind=Job.Kind.RESCORE, state=Job.State.CANCELLED)
    return {job.recording_id: job for job in jobs.order_by("pk")}
