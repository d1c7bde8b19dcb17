from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse

from bnsite.archive.models import Collection, Recording
from bnsite.core.storage import owns_files, stored_name


class Upload(models.Model):
    """A file that was offered to a collection, and what became of it."""

    class State(models.TextChoices):
        RECEIVING = "receiving"
        RECEIVED = "received"
        # Captions whose recording has not come.
        WAITING = "waiting"
        ADDED = "added"
        DUPLICATE = "duplicate"
        REFUSED = "refused"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="uploads")
    # With any folders. It is only ever a label, never a path.
    name = models.CharField(max_length=1000)
    size = models.BigIntegerField()
    # The file's modification time, as its sender gives it. It tells one file from another.
    stamp = models.CharField(max_length=100, blank=True)
    received = models.BigIntegerField(default=0)
    # One of many that were sent together, which single recordings go before.
    is_backfill = models.BooleanField(default=False)
    # Of captions: the name of the recording that was sent with them.
    comes_with = models.CharField(max_length=1000, blank=True, default="")
    # Of captions, while they wait.
    script = models.JSONField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.RECEIVING)
    message = models.TextField(blank=True)
    recording = models.ForeignKey(Recording, models.SET_NULL, null=True, related_name="+")
    # An admin has seen why it was refused.
    is_dismissed = models.BooleanField(default=False)
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["state", "collection"])]

    def __str__(self) -> str:
        return self.name

    def refuse(self, error: Exception) -> None:
        cause = str(error).removesuffix(".")
        # A file's name keeps its case.
        opening = cause[0] if cause.startswith(self.name) else cause[0].upper()
        self.state, self.message = self.State.REFUSED, f"{opening}{cause[1:]}."

    def note_duplicate(self, of: Recording) -> None:
        self.state, self.recording = self.State.DUPLICATE, of
        self.message = f"It is {'in the bin' if of.removed else 'here'} already, as “{of}”."


@owns_files
class Slice(models.Model):
    """In storage rather than on one host's disk, so that any host can take the next."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="slices")
    offset = models.BigIntegerField()
    file = models.FileField(upload_to=stored_name)

    class Meta:
        ordering = ["offset"]

    def __str__(self) -> str:
        return f"{self.upload} from {self.offset}"


class Sheet(models.Model):
    """A spreadsheet that has been read, until an admin applies it."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="sheets")
    name = models.CharField(max_length=1000)
    # [line, {column: cell}] of each.
    rows = models.JSONField()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.pk])


class Expected(models.Model):
    """A spreadsheet's row, kept for its file in case that comes later, or again."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+")
    name = models.CharField(max_length=1000)
    # Of the name, as `lookup_key` gives it.
    stem = models.CharField(max_length=255, db_index=True)
    details = models.JSONField(encoder=DjangoJSONEncoder)
    # A digest of its spreadsheet, whose rows are applied together.
    sheet = models.CharField(max_length=64, blank=True, default="")
    # What it was applied to. While that is here, it serves no other file of the same name.
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name
