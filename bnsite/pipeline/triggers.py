"""The work that a change in another app calls for."""

from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from bnsite.archive.models import Collection, Correction, Recording
from bnsite.archive.operations import recordings_changed
from bnsite.evaluation.models import Comparison, Reference
from bnsite.language_models.models import Text, TrainedModel
from bnsite.pipeline.models import Job
from bnsite.pipeline.queue import enqueue


def retrain_for(recordings: QuerySet[Recording]) -> None:
    """A domain model holds the corrected sentences of the recordings that are in its collection."""
    corrected = recordings.exclude(corrections=None).order_by()
    for pk, language in corrected.values_list("collection", "language").distinct():
        enqueue(Job.Kind.TRAIN, Collection.everything.get(pk=pk), language=language)


@receiver(post_save, sender=Text)
def _text_changed(instance: Text, **event: Any) -> None:
    # Training itself saves single fields.
    if not event.get("update_fields"):
        enqueue(Job.Kind.TRAIN, instance.collection, language=instance.language)


@receiver(recordings_changed)
def _stories_changed(collection: Collection | None = None, **event: Any) -> None:
    if collection:
        enqueue(Job.Kind.EMBED, collection)


@receiver(post_save, sender=Correction)
def _corrected(instance: Correction, **event: Any) -> None:
    # Not at once: training may take minutes, and a new recording matters more than a sentence.
    recording = instance.recording
    enqueue(
        Job.Kind.TRAIN,
        recording.collection,
        priority=Job.Priority.ASKED_FOR,
        language=recording.language,
    )


@receiver([post_save, post_delete], sender=Reference)
def _reference_changed(instance: Reference, origin: Any = None, **event: Any) -> None:
    if isinstance(origin, Collection) or getattr(origin, "model", None) is Collection:
        return
    collection = instance.recording.collection
    retrain_for(Recording.objects.filter(pk=instance.recording_id))
    # A model that has read this text must forget it. The job finds out whether one has.
    for model in TrainedModel.objects.filter(Q(collection=collection) | Q(collection=None)):
        enqueue(Job.Kind.TRAIN, model.collection, language=model.language)
    if instance.purpose == Reference.Purpose.TUNING or collection.tunings.exists():
        enqueue(Job.Kind.TUNE, collection)


@receiver(post_save, sender=Comparison)
def _comparison_asked_for(instance: Comparison, created: bool, **event: Any) -> None:
    if created:
        enqueue(Job.Kind.COMPARE, instance.collection, comparison=instance)
