"""The names that people give to voices."""

from django.db import transaction
from django.db.models import QuerySet

from bnsite.archive.models import Collection, Speaker
from bnsite.archive.revisions import log_changes


@transaction.atomic
def name_speaker(speaker: Speaker, name: str) -> None:
    speaker.name, speaker.is_confirmed = " ".join(name.split()), True
    speaker.save(update_fields=["name", "is_confirmed"])
    log_changes([speaker.recording_id])


def names_in_use(collection: Collection) -> list[str]:
    return list(
        named_speakers(collection).order_by("name").values_list("name", flat=True).distinct()
    )


def named_speakers(collection: Collection) -> QuerySet[Speaker]:
    own = Speaker.objects.filter(recording__collection=collection, recording__removed=None)
    return own.filter(is_confirmed=True).exclude(name="")
