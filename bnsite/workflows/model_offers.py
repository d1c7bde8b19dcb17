"""An admin's answer to the offer of a better acoustic model."""

from typing import Any

from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from bnsite.recognition.fallbacks import NoOfferError, editing_choices
from bnsite.workflows.derived import schedule
from bnsite.workflows.rescore import enqueue_rescoring


@transaction.atomic
def accept_offer(collection: Collection, language: str, again: bool) -> int:
    """Move to the offered model. Return how many recordings will be transcribed `again`."""
    with editing_choices(collection) as choices:
        offer = _offer(collection, choices, language)
        # A still better model may have been passed over, and is offered in its turn.
        choices[language] = {"model": offer, "passed_over": choices[language]["passed_over"]}
    schedule(collection)
    # Every language, since any recording may have a stretch in this one. The rest reuse their
    # kept passes.
    return enqueue_rescoring(collection) if again else 0


def decline_offer(collection: Collection, language: str) -> None:
    with editing_choices(collection) as choices:
        _offer(collection, choices, language)
        choices[language]["is_declined"] = True


def act_on_offer(collection: Collection, asked: dict[str, Any]) -> int:
    """Return how many recordings will be transcribed again. Raises NoOfferError."""
    action, language = asked["action"], asked["language"]
    if action == "try":
        enqueue(Job.Kind.MODELS, collection)
    elif action == "stay":
        decline_offer(collection, language)
    else:
        return accept_offer(collection, language, again=action == "move-and-transcribe")
    return 0


def _offer(collection: Collection, choices: dict[str, Any], language: str) -> str:
    if collection.model or "offer" not in choices.get(language, {}):
        raise NoOfferError("No other model is on offer for that language.")
    return str(choices[language]["offer"])
