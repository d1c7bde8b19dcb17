"""Which models a collection uses, and at which revisions. Only a worker may load them."""

import logging

from bnsite.archive.models import Collection
from bnsite.jobs.attempt import Attempt
from bnsite.recognition.fallbacks import editing_choices, fallbacks_without_offer
from transcription.errors import ModelError
from transcription.recognisers.catalogue import (
    Choice,
    better_models,
    choose_recogniser,
)
from transcription.recognisers.quality import Quality
from transcription.runtime import hub

log = logging.getLogger(__name__)


def choose_model(collection: Collection, language: str, quality: Quality | None = None) -> Choice:
    """Return a collection's acoustic model for a language.

    That is the admin's model; else the one that the collection began with; else the best of its
    quality that loads. A `quality` asks for that level's model, whatever the collection's settings.
    """
    if quality and (collection.model or quality != collection.quality):
        model = choose_recogniser(language, quality=quality).model
    else:
        model = collection.model or collection.chosen_models.get(language, {}).get("model")
    return _at_kept_revision(collection, language, model or _first_choice(collection, language))


def with_kept_revision(collection: Collection, model: str) -> str:
    """Return the model's name, with the revision that this collection keeps to if it has one."""
    kept = collection.model_revisions.filter(model=model).first()
    return hub.at_revision(hub.split_revision(model)[0], kept.revision) if kept else model


def try_better_models(attempt: Attempt) -> None:
    """Load what was passed over again, and offer each collection the best that now loads."""
    for collection, language, model in fallbacks_without_offer(attempt.job.collection):
        attempt.report("Trying the first choice")
        reasons: list[str] = []
        update: dict[str, object] = {"passed_over": reasons}
        for better in better_models(language, model, Quality(collection.quality)):
            try:
                _at_kept_revision(collection, language, better)
            except ModelError as error:
                reasons.append(str(error))
            else:
                log.info("%s now loads, and is offered to %s.", better, collection)
                update["offer"] = better
                break
        with editing_choices(collection) as choices:
            # An admin may have chosen again meanwhile.
            if choices.get(language, {}).get("model") == model:
                choices[language] |= update
    attempt.finish()


def _first_choice(collection: Collection, language: str) -> str:
    """Choose the best model of the collection's quality that loads, and note it for later jobs."""
    best = choose_recogniser(language, quality=Quality(collection.quality))
    with editing_choices(collection) as choices:
        # An admin may have set another quality while the model was loading.
        if not Collection.everything.filter(pk=collection.pk, quality=collection.quality).exists():
            return best.model
        chosen = {"model": best.model, "passed_over": best.passed_over}
        return str(choices.setdefault(language, chosen)["model"])


def _at_kept_revision(collection: Collection, language: str, model: str) -> Choice:
    if not collection.model_revisions.filter(model=model).exists():
        choice = choose_recogniser(language, model)
        if not choice.revision:
            return choice
        collection.model_revisions.get_or_create(
            model=model, defaults={"revision": choice.revision}
        )
    try:
        return choose_recogniser(language, with_kept_revision(collection, model))
    except hub.RefusalError as error:
        raise ModelError(
            f"{error} This collection keeps to that revision; its settings can choose again."
        ) from error
