from django import template
from django.db.models import Max

from bnsite.accounts.roles import Person
from bnsite.archive.models import Collection, Recording
from bnsite.pipeline.models import Job
from bnsite.pipeline.models.jobs import rough_time

register = template.Library()
register.filter(rough_time)


@register.simple_tag
def unfinished_jobs(collection: Collection | None, recording: Recording | None = None) -> list[Job]:
    """The newest job of each kind, unless it is done."""
    jobs = Job.objects.filter(collection=collection, recording=recording)
    # Neither holds anything up, and a report has a page of its own.
    jobs = jobs.exclude(kind__in=[Job.Kind.COMPARE, Job.Kind.FILM])
    by = ["recording"] if recording else ["kind", "language"]
    newest = jobs.values(*by).annotate(newest=Max("pk")).values("newest")
    return list(jobs.filter(pk__in=newest).exclude(state=Job.State.DONE).order_by("priority"))


@register.simple_tag
def first_busy_collection(user: Person) -> Collection | None:
    visible = Job.objects.filter(collection__in=Collection.objects.visible_to(user))
    busy = visible.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])
    job = busy.exclude(recording=None).select_related("collection").first()
    return job.collection if job else None
