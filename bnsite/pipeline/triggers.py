"""The work that a change in another app calls for."""

from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from bnsite.archive.models import Collection, Correction, Recording, Repeat
from bnsite.archive.operations import recordings_changed
from bnsite.archive.voices import voices_changed
from bnsite.evaluation.models import Comparison, Reference
from bnsite.language_models.models import Text, TrainedModel
from bnsite.pipeline.models import Job
from bnsite.pipeline.queue import enqueue
from bnsite.topics.models import Topics


def retrain_for(recordings: QuerySet[Recording]) -> None:
    """A collection learns from its recordings' corrected sentences and named voices."""
    named = recordings.filter(speakers__is_confirmed=True).order_by().values("collection")
    for collection in Collection.everything.filter(pk__in=named):
        enqueue(Job.Kind.VOICES, collection)
    corrected = recordings.exclude(corrections=None).order_by()
    for pk, language in corrected.values_list("collection", "language").distinct():
        enqueue(Job.Kind.TRAIN, Collection.everything.get(pk=pk), language=language)


@receiver(post_save, sender=Text)
def _text_changed(instance: Text, **event: Any) -> None:
    # Training itself saves single fields.
    if not event.get("update_fields"):
        enqueue(Job.Kind.TRAIN, instance.collection, language=instance.language)
        if instance.collection and not instance.removed:
            enqueue(Job.Kind.ARTICLES, instance.collection)


@receiver([post_save, post_delete], sender=Topics)
def _topics_changed(instance: Topics, origin: Any = None, **event: Any) -> None:
    if not _goes_with_collection(origin):
        if origin is not None:
            instance.forget()
        enqueue(Job.Kind.TOPICS, instance.collection)


@receiver(post_save, sender=Repeat)
def _repeat_labelled(instance: Repeat, **event: Any) -> None:
    enqueue(Job.Kind.REPEATS, instance.collection)


@receiver(voices_changed)
def _voices_changed(collection: Collection, **event: Any) -> None:
    enqueue(Job.Kind.VOICES, collection)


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
    if _goes_with_collection(origin):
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


def _goes_with_collection(origin: Any) -> bool:
    return (origin.model if isinstance(origin, QuerySet) else type(origin)) is Collection
