"""The work that a change in another app calls for."""

from typing import Any

from django.db.models import Q
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from bnsite.archive.models import Collection, Correction, Recording
from bnsite.archive.operations import recordings_changed
from bnsite.evaluation.models import Comparison, Reference
from bnsite.language_models.models import Text, TrainedModel
from bnsite.pipeline.models import Job
from bnsite.pipeline.queue import enqueue


@receiver([post_save, post_delete], sender=Text)
def _text_changed(instance: Text, **event: Any) -> None:
    # Training itself saves single fields.
    if not event.get("update_fields") and not _goes_with_its_collection(event):
        enqueue(Job.Kind.TRAIN, instance.collection, language=instance.language)


@receiver(recordings_changed)
def _stories_changed(collection: Collection | None = None, **event: Any) -> None:
    if collection:
        enqueue(Job.Kind.EMBED, collection)


@receiver(post_save, sender=Correction)
def _corrected(instance: Correction, **event: Any) -> None:
    _retrain_for(instance.recording)


@receiver([post_save, post_delete], sender=Reference)
def _reference_changed(instance: Reference, **event: Any) -> None:
    if not _goes_with_its_collection(event):
        collection = instance.recording.collection
        if instance.recording.corrections.exists():
            _retrain_for(instance.recording)
        # A model that has read this text must forget it. The job finds out whether one has.
        for model in TrainedModel.objects.filter(Q(collection=collection) | Q(collection=None)):
            enqueue(Job.Kind.TRAIN, model.collection, language=model.language)
        if instance.purpose == Reference.Purpose.TUNING or collection.tunings.exists():
            enqueue(Job.Kind.TUNE, collection)


@receiver(post_save, sender=Comparison)
def _comparison_asked_for(instance: Comparison, created: bool, **event: Any) -> None:
    if created:
        enqueue(Job.Kind.COMPARE, instance.collection, comparison=instance)


def _retrain_for(recording: Recording) -> None:
    enqueue(Job.Kind.TRAIN, recording.collection, language=recording.language)


def _goes_with_its_collection(event: dict[str, Any]) -> bool:
    origin = event.get("origin")
    return getattr(origin, "model", None) is Collection or isinstance(origin, Collection)
