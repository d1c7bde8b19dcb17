from django import template

from bnsite.accounts.roles import Person
from bnsite.archive.models import Collection, Recording
from bnsite.jobs import queue
from bnsite.jobs.models import Job, rough_time
from bnsite.workflows.jobs import latest_transcriptions

register = template.Library()
register.filter(rough_time)


@register.simple_tag
def unfinished_jobs(collection: Collection | None, recording: Recording | None = None) -> list[Job]:
    """Return the newest job of each kind, unless it is done or only follows up on edits."""
    if recording:
        newest = list(latest_transcriptions([recording.pk]).values())
    else:
        jobs = Job.objects.filter(collection=collection, recording=None, upload=None)
        # A report has a page of its own.
        latest = queue.newest_of_each_subject(jobs.exclude(kind=Job.Kind.COMPARE))
        # One that has stopped is listed with its upload.
        unpacking = Job.objects.filter(
            collection=collection, kind=Job.Kind.UNPACK, state__in=queue.UNFINISHED
        )
        newest = [*unpacking.order_by("-pk")[:1], *jobs.filter(pk__in=latest).order_by("priority")]
    return [job for job in newest if job.state != Job.State.DONE and not job.is_deferred]


@register.simple_tag
def first_busy_collection(user: Person) -> Collection | None:
    visible = Job.objects.filter(collection__in=Collection.objects.visible_to(user))
    busy = visible.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])
    job = busy.exclude(recording=None).select_related("collection").first()
    return job.collection if job else None
