from collections.abc import Iterable
from typing import Any

from django.db import connection, models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from bnsite.archive.models import Recording, Story
from bnsite.archive.operations import recordings_changed


class Change(models.Model):
    """A log of the recordings to index again, written in the transaction that changed them."""

    # Not a foreign key: a deleted recording has to leave the index too.
    recording = models.BigIntegerField()

    def __str__(self) -> str:
        return f"recording {self.recording}"


class Meaning(models.Model):
    """A story's embedding, in half precision. A job makes it after the story can be searched."""

    story = models.OneToOneField(Story, models.CASCADE, primary_key=True)
    vector = models.BinaryField()

    def __str__(self) -> str:
        return str(self.story)


@transaction.atomic(savepoint=False)
def log_changes(recordings: Iterable[int]) -> None:
    if connection.vendor == "postgresql":
        # Ids must commit in order, or an indexer could pass over one that is still to appear.
        with connection.cursor() as cursor:
            cursor.execute("LOCK TABLE search_change IN EXCLUSIVE MODE")
    Change.objects.bulk_create(Change(recording=pk) for pk in recordings)


@receiver(recordings_changed)
def _changed(recordings: list[int], reworded: Iterable[int] = (), **event: Any) -> None:
    Meaning.objects.filter(story__in=reworded).delete()
    log_changes(recordings)


@receiver(post_delete, sender=Recording)
def _deleted(instance: Recording, **event: Any) -> None:
    log_changes([instance.pk])
