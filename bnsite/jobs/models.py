from django.db import models
from django.utils import timezone


class Job(models.Model):
    """The record of a piece of work. A broker's message only says that there may be one."""

    class Kind(models.TextChoices):
        UNPACK = "unpack", "Intake"
        TRAIN = "train", "Training"
        TRANSCRIBE = "transcribe", "Transcription"
        EMBED = "embed", "Search by meaning"
        REPEATS = "repeats", "Repeats"
        VOICES = "voices", "Voices"
        TOPICS = "topics", "Topics"
        ARTICLES = "articles", "Articles"
        NAME = "name", "Names"
        TUNE = "tune", "Tuning"
        COMPARE = "compare", "Comparison"
        TRANSCODE = "film", "Playable copy"
        RESCORE = "rescore", "Rescoring"
        MODELS = "models", "Model check"
        RETRANSCRIBE = "retranscribe", "Best transcription"
        ESTIMATE = "estimate", "Error estimates"
        GATHER = "gather", "Learning names"
        MEND = "mend", "Mending names"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Priority(models.IntegerChoices):
        URGENT = -1, "Put first"
        BRIEF = 0, "Next"
        NEW = 1, "New"
        ASKED_FOR = 2, "Asked for"
        BACKFILL = 3, "Backfill"
        LAST = 4, "Last"

    kind = models.CharField(max_length=20, choices=Kind)
    # What it works on. These are keys so that a job goes with its subject, and for no more.
    collection = models.ForeignKey(
        "archive.Collection", models.CASCADE, null=True, related_name="jobs"
    )
    recording = models.ForeignKey(
        "archive.Recording", models.CASCADE, null=True, related_name="jobs"
    )
    comparison = models.ForeignKey(
        "evaluation.Comparison", models.CASCADE, null=True, related_name="jobs"
    )
    upload = models.ForeignKey("ingest.Upload", models.CASCADE, null=True, related_name="jobs")
    retranscription = models.ForeignKey(
        "archive.Retranscription", models.CASCADE, null=True, related_name="jobs"
    )
    language = models.CharField(max_length=8, blank=True)
    # Lowest first.
    priority = models.IntegerField(choices=Priority)
    # When its files were sent, in milliseconds. Of equal priorities, the latest batch goes first.
    batch = models.BigIntegerField(default=0)
    # A deferred job waits until then, and never interrupts another.
    not_before = models.DateTimeField(null=True)
    # A digest of the inputs that it was queued for, where they tell whether another is needed.
    basis = models.CharField(max_length=100, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    attempt = models.IntegerField(default=0)
    # Workers that died on it since it last got further.
    crashes = models.IntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    heartbeat = models.DateTimeField(null=True)
    stage = models.CharField(max_length=100, blank=True)
    progress = models.FloatField(default=0)
    seconds_left = models.FloatField(null=True)
    # In times real time.
    speed = models.FloatField(null=True)
    error = models.TextField(blank=True)
    changed = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["state", "priority", "crashes", "-batch", "id"]),
            models.Index(fields=["collection", "changed"]),
            models.Index(fields=["changed"]),
            models.Index(fields=["collection", "kind"]),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of {self.subject}"

    @property
    def subject(self) -> object:
        everything = "every collection" if self.kind == self.Kind.MODELS else "generic text"
        return self.recording or self.upload or self.collection or everything

    @property
    def is_deferred(self) -> bool:
        is_early = self.not_before is not None and self.not_before > timezone.now()
        return is_early and self.state == self.State.WAITING

    @property
    def status(self) -> str:
        if self.state == self.State.FAILED:
            return f"Failed. {self.error}"
        if self.is_deferred:
            return "Waiting for edits to pause"
        if self.state != self.State.RUNNING:
            return self.get_state_display()
        if self.seconds_left is None:
            return self.stage
        speed = f" at {self.speed:.0f} times real time" if self.speed else ""
        return f"{self.stage}{speed}, about {rough_time(self.seconds_left)} left"


def rough_time(seconds: float) -> str:
    if seconds < 60:
        return f"{5 * (int(seconds) // 5 + 1)} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.0f} h"


class Worker(models.Model):
    """A process that takes jobs. It is alive while it keeps this fresh."""

    name = models.CharField(max_length=300, unique=True)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Checkpoint(models.Model):
    """A result that an unfinished job has worked out, so that it can resume from there."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="checkpoints", db_index=False)
    # A digest of all that went into it.
    key = models.CharField(max_length=64)
    value = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "key"], name="one_checkpoint_a_key")]

    def __str__(self) -> str:
        return self.key
