"""Transcribe a collection again, with its present text and settings."""

from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.jobs import queue
from bnsite.jobs.models import Job


@transaction.atomic
def enqueue_rescoring(collection: Collection) -> int:
    """Queue each recording that is not waiting already. Return how many there are in all."""
    # They should gain from the latest corrections, so learning does not wait for a pause.
    queue.hasten(collection.jobs.filter(kind__in=[Job.Kind.TRAIN, Job.Kind.GATHER]))
    queued = queue.waiting().filter(
        collection=collection, kind__in=[Job.Kind.TRANSCRIBE, Job.Kind.RESCORE]
    )
    recordings = collection.recordings.exclude(original="")
    Job.objects.bulk_create(
        Job(
            kind=Job.Kind.RESCORE,
            collection=collection,
            recording_id=pk,
            priority=queue.PRIORITIES[Job.Kind.RESCORE],
        )
        for pk in recordings.exclude(jobs__in=queued).values_list("pk", flat=True)
    )
    transaction.on_commit(queue.wake_if_idle, robust=True)
    return recordings.count()
