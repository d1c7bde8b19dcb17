from typing import Any

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver

from bnsite.archive.models import Recording
from bnsite.archive.operations import recording_changed


class Change(models.Model):
    """A log of the recordings to index again, written in the transaction that changed them."""

    # Not a foreign key: a deleted recording has to leave the index too.
    recording = models.BigIntegerField()

    def __str__(self) -> str:
        return f"recording {self.recording}"


@receiver(recording_changed)
def _log_change(recording: Recording, **kwargs: Any) -> None:
    Change.objects.create(recording=recording.pk)


@receiver(post_delete, sender=Recording)
def _log_deletion(instance: Recording, **kwargs: Any) -> None:
    Change.objects.create(recording=instance.pk)
