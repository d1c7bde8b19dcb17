from django.db import models
from django.utils import timezone

from bnsite.archive.models import Recording
from bnsite.core.storage import owns_files, stored_name


@owns_files
class KeptPass(models.Model):
    """Part of a recording's acoustic pass. Safe to delete: it only saves running the model."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    # The model's version and the language.
    key = models.CharField(max_length=100)
    part = models.IntegerField(default=0)
    is_last = models.BooleanField(default=False)
    # How long the model took over it.
    seconds = models.FloatField(null=True)
    file = models.FileField(upload_to=stored_name)
    size = models.BigIntegerField()
    used = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recording", "key", "part"], name="one_of_each_part")
        ]

    def __str__(self) -> str:
        return str(self.recording)


class Timing(models.Model):
    """How long one acoustic pass took here. It says nothing of the recording."""

    model = models.CharField(max_length=500)
    # Both are in seconds.
    audio = models.FloatField()
    seconds = models.FloatField()

    def __str__(self) -> str:
        return self.model
