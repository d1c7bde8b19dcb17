"""Drop the models that have learnt from what is being deleted for good."""

from collections.abc import Set

from django.db.models import QuerySet

from bnsite.archive.models import Correction, Recording
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.language_models.models import Text, TrainedModel
from bnsite.language_models.store import drop_model


def forget_text(text: Text) -> bool:
    """Return whether a model was dropped. Binning has usually had it trained again already."""
    return _forget("texts", {text.pk}, {text.collection_id})


def forget_corrections(recordings: QuerySet[Recording]) -> bool:
    """Return whether a model was dropped."""
    corrected = Correction.objects.filter(recording__in=recordings)
    homes = dict(corrected.values_list("recording", "recording__collection"))
    return bool(homes) and _forget("recordings", homes.keys(), set(homes.values()))


def _forget(kind: str, ids: Set[int], homes: Set[int | None]) -> bool:
    # A job that is training may have read them, so it starts again.
    for home in homes:
        queue.release(queue.running().filter(kind=Job.Kind.TRAIN, collection=home))

    def has_learnt(model: TrainedModel) -> bool:
        if model.learnt_from is None:
            return model.collection_id in homes
        return not ids.isdisjoint(model.learnt_from[kind])

    tainted = list(filter(has_learnt, TrainedModel.objects.defer("report")))
    for model in tainted:
        drop_model(model)
    return bool(tainted)
