"""What an admin should look at, and how long the queue will take."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Avg, Count, Min, QuerySet, Sum
from django.utils import timezone

from bnsite.archive.models import Collection, Recording
from bnsite.ingest.models import Sheet, Upload
from bnsite.ingest.unfinished import unfinished_uploads
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.recognition.fallbacks import with_open_offers
from transcription.words import Seconds

RECENT = 20
STALLED = timedelta(minutes=1)


@dataclass(frozen=True)
class Attention:
    failures: QuerySet[Job]
    refusals: QuerySet[Upload]
    unfinished: QuerySet[Upload]
    flawed: QuerySet[Recording]
    sheets: QuerySet[Sheet]
    # Each has `doubts`, the number of its dates that read two ways, and an `example`.
    doubtful: QuerySet[Collection]
    # Each began with a fallback model, and a better one loads now.
    model_offers: QuerySet[Collection]


def needing_attention() -> Attention:
    kept = Collection.objects.all()
    failures = queue.standing_failures().filter(collection__removed=None, recording__removed=None)
    doubtful = kept.filter(recordings__doubtful_date__gt="", recordings__removed=None)
    return Attention(
        failures.select_related("collection", "recording", "upload").order_by("-changed"),
        Upload.objects.filter(
            state=Upload.State.REFUSED, is_dismissed=False, collection__in=kept
        ).select_related("collection"),
        # A failed intake is listed as a failure, and one that is being sent needs nobody.
        unfinished_uploads()
        .exclude(jobs__state=Job.State.FAILED)
        .exclude(state=Upload.State.RECEIVING, changed__gt=timezone.now() - STALLED)
        .select_related("collection"),
        Recording.objects.exclude(flaw="").order_by("-pk"),
        Sheet.objects.filter(collection__in=kept).defer("rows").select_related("collection"),
        doubtful.annotate(doubts=Count("recordings"), example=Min("recordings__doubtful_date")),
        with_open_offers(),
    )


def queue_outlook() -> dict[str, Seconds | None]:
    """Return how much sound waits, how fast transcription has lately gone, and the time left."""
    heard = Job.objects.filter(kind__in=[Job.Kind.TRANSCRIBE, Job.Kind.RESCORE])
    sound = (
        heard.filter(state=Job.State.WAITING).aggregate(total=Sum("recording__duration"))["total"]
        or 0
    )
    timed = Job.objects.filter(kind=Job.Kind.TRANSCRIBE, speed__isnull=False).order_by("-changed")[
        :RECENT
    ]
    speed = timed.aggregate(mean=Avg("speed"))["mean"]
    workers = queue.live_workers().count()
    running = sum(filter(None, queue.running().values_list("seconds_left", flat=True)))
    left = (sound / speed + running) / workers if speed and workers else None
    return {
        "workers": workers,
        "waiting": queue.waiting().count(),
        "sound": sound,
        "speed": speed,
        "seconds_left": left,
    }
