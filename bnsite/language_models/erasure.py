"""Drop the models that have learnt from what is being deleted for good."""

from collections.abc import Set

from django.db.models import QuerySet

from bnsite.archive.models import Collection, Correction, Recording
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.language_models.models import Text, TrainedModel
from bnsite.language_models.store import drop_model


def forget_text(text: Text) -> bool:
    """Return whether a model was dropped. Binning has usually had it trained again already."""
    return _forget("texts", {text.pk}, text.collection)


def forget_corrections(recordings: QuerySet[Recording], collection: Collection) -> bool:
    """Return whether a model was dropped."""
    corrected = Correction.objects.filter(recording__in=recordings)
    ids = set(corrected.values_list("recording", flat=True))
    return bool(ids) and _forget("recordings", ids, collection)


def _forget(kind: str, ids: Set[int], home: Collection | None) -> bool:
    # A job that is training may have read them, so it starts again.
    queue.release(queue.running().filter(kind=Job.Kind.TRAIN, collection=home))

    def has_learnt(model: TrainedModel) -> bool:
        if model.learnt_from is None:
            return model.collection == home
        return not ids.isdisjoint(model.learnt_from[kind])

    tainted = list(filter(has_learnt, TrainedModel.objects.defer("report")))
    for model in tainted:
        drop_model(model)
    return bool(tainted)
