"""What has changed, and what has been built since. See `archive.revisions`."""

from django.db import models
from django.utils import timezone

from bnsite.archive.models.recordings import Recording


class LoggedChange(models.Model):
    """A recording to index again, written in the transaction that changed it."""

    # Not a foreign key: a deleted recording has to leave the index too.
    recording = models.BigIntegerField()
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"recording {self.recording}"


class Derivation(models.Model):
    """What one kind of a recording's derived data was last built from."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+", db_index=False)
    # The kind of job that builds it.
    kind = models.CharField(max_length=20)
    revision = models.IntegerField()
    # A digest of what it took from the collection, such as the confirmed repeats.
    basis = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recording", "kind"], name="one_derivation_a_kind")
        ]

    def __str__(self) -> str:
        return f"{self.kind} of {self.recording} at revision {self.revision}"
