"""Collections that began with a fallback model, and their move to the first choice.

Each entry of `Collection.chosen_models` has the `model` and why better ones were `passed_over`.
A worker adds an `offer` once a better one loads, and an admin who turns it down adds `is_declined`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from bnsite.archive.models import Collection
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from transcription.recognisers.catalogue import FORMER_DEFAULTS
from transcription.recognisers.quality import Quality
from transcription.runtime.hub import licence_of, split_revision


class NoOfferError(Exception):
    """The message is fit to show to an admin."""


@dataclass(frozen=True)
class ModelInUse:
    """What a page or the API says about a model. Any text but `model` may be empty."""

    # Empty for the model that an admin named, which serves every language.
    language: str
    model: str
    revision: str
    licence: str
    passed_over: list[str]
    offer: str
    offer_licence: str
    is_declined: bool


def models_in_use(collection: Collection) -> list[ModelInUse]:
    revisions = {kept.model: kept.revision for kept in collection.model_revisions.all()}
    named: dict[str, Any] = {"": {"model": collection.model}}
    choices = named if collection.model else collection.chosen_models
    return [
        ModelInUse(
            language,
            split_revision(chosen["model"])[0],
            revisions.get(chosen["model"], ""),
            licence_of(chosen["model"]),
            chosen.get("passed_over", []),
            chosen.get("offer", ""),
            licence_of(chosen.get("offer", "")),
            chosen.get("is_declined", False),
        )
        for language, chosen in choices.items()
    ]


@contextmanager
def editing_choices(collection: Collection) -> Iterator[dict[str, Any]]:
    """Yield the collection's `chosen_models` as they are now, locked, and then save them."""
    with transaction.atomic():
        current = Collection.everything.select_for_update().get(pk=collection.pk)
        yield current.chosen_models
        current.save(update_fields=["chosen_models"])
    collection.chosen_models = current.chosen_models


def set_quality(collection: Collection, quality: Quality) -> None:
    """Move a collection to a quality. If that is a change, its next job chooses the model."""
    others = Collection.objects.filter(pk=collection.pk).exclude(quality=quality)
    others.update(quality=quality, chosen_models={})
    collection.refresh_from_db(fields=["quality", "chosen_models"])


def fallbacks_without_offer(only: Collection | None = None) -> list[tuple[Collection, str, str]]:
    """Return (collection, language, model) wherever a better model may load by now."""
    collections = Collection.objects.filter(model="")
    return [
        (collection, language, chosen["model"])
        for collection in (collections.filter(pk=only.pk) if only else collections)
        for language, chosen in collection.chosen_models.items()
        if (chosen.get("passed_over") or (language, chosen["model"]) in FORMER_DEFAULTS)
        and "offer" not in chosen
    ]


def with_open_offers() -> QuerySet[Collection]:
    choices = Collection.objects.filter(model="").values_list("pk", "chosen_models")
    return Collection.objects.filter(
        pk__in=[
            pk
            for pk, chosen in choices
            if any("offer" in one and not one.get("is_declined") for one in chosen.values())
        ]
    ).prefetch_related("model_revisions")


def ask_for_retry() -> None:
    """Have a worker try the models that were passed over, if there are any."""
    if fallbacks_without_offer():
        # Hourly jobs would crowd every other out of the list of those that ended lately.
        Job.objects.filter(kind=Job.Kind.MODELS, state=Job.State.DONE).delete()
        enqueue(Job.Kind.MODELS, None)
