"""The names that people give to voices."""

from django.db import transaction
from django.db.models import QuerySet

from bnsite.accounts.roles import Person
from bnsite.archive.edits.errors import ConflictError
from bnsite.archive.models import Collection, Recording, Speaker, VoiceNaming
from bnsite.archive.revisions import locked, log_changes


@transaction.atomic
def name_speaker(
    pk: int, author: Person, number: int, name: str, was: str | None
) -> list[VoiceNaming]:
    """Name a voice of a recording, and note that in its history. Raises ConflictError."""
    recording, name = locked(pk), " ".join(name.split())
    speaker = recording.speakers.get(number=number)
    given = speaker.name if speaker.is_confirmed else None
    if name == given:
        return []
    if given and was not in (None, given):
        message = f"Meanwhile someone named this voice “{given}”."
        raise ConflictError(message, now=given, field="was")
    # Never a suggested name: that is the collection's, and the history moves with the recording.
    voice = given or f"Speaker {number}"
    summary = f"Named {voice} “{name}”" if name else f"Took the name from {voice}"
    speaker.name, speaker.is_confirmed = name, True
    speaker.save(update_fields=["name", "is_confirmed"])
    log_changes([pk])
    fields = {"number": number, "name": name, "was": given, "summary": summary}
    return [recording.voice_namings.create(author_id=author.pk, **fields)]


def renumber_namings(recording: Recording, heirs: dict[int, int]) -> None:
    """Keep the history pointing at the same voices, given each named one's new number."""
    namings = list(recording.voice_namings.exclude(number=None))
    for naming in namings:
        naming.number = heirs.get(naming.number or 0)
    VoiceNaming.objects.bulk_update(namings, ["number"])


def names_in_use(collection: Collection) -> list[str]:
    return list(
        named_speakers(collection).order_by("name").values_list("name", flat=True).distinct()
    )


def named_speakers(collection: Collection) -> QuerySet[Speaker]:
    own = Speaker.objects.filter(recording__collection=collection, recording__removed=None)
    return own.filter(is_confirmed=True).exclude(name="")
