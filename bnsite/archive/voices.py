"""A name that is given to one voice is suggested wherever else in its collection it speaks."""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from bnsite.archive.models import Collection, Recording, Speaker
from bnsite.archive.operations import recordings_changed
from bnsite.archive.packing import unpack_vectors

if TYPE_CHECKING:
    from transcription.diarisation.speaker_encoders import SpeakerEncoder

# Sent with the `collection` whose named voices have changed.
voices_changed = Signal()
# The best name must be this far ahead of any other, in cosine.
MARGIN = 0.03
AT_ONCE = 2000


@transaction.atomic
def name_speaker(speaker: Speaker, name: str) -> None:
    speaker.name, speaker.is_confirmed = " ".join(name.split()), True
    speaker.save(update_fields=["name", "is_confirmed"])
    voices_changed.send(Speaker, collection=speaker.recording.collection)
    recordings_changed.send(Recording, recordings=[speaker.recording_id])


def names_in_use(collection: Collection) -> list[str]:
    return list(_named(collection).order_by("name").values_list("name", flat=True).distinct())


def suggest_names(
    collection: Collection, recordings: QuerySet[Recording], encoder: "SpeakerEncoder"
) -> Iterator[None]:
    """Only voiceprints of one model compare. Yields after each batch."""
    same_model = {"recording__listening__voice_model": encoder.name}
    known = sorted(_named(collection).filter(**same_model), key=attrgetter("name"))
    names, firsts = np.unique([speaker.name for speaker in known], return_index=True)
    unnamed = Speaker.objects.filter(recording__in=recordings, is_confirmed=False, **same_model)
    ids = iter(list(unnamed.order_by("pk").values_list("pk", flat=True)))
    while batch := list(unnamed.filter(pk__in=list(islice(ids, AT_ONCE)))):
        suggested = [""] * len(batch)
        if known:
            best = np.maximum.reduceat(_prints(batch) @ _prints(known).T, firsts, 1)
            second = np.sort(np.pad(best, ((0, 0), (1, 0))))[:, -2]
            is_sure = best.max(1) >= np.maximum(encoder.same_elsewhere, second + MARGIN)
            suggested = np.where(is_sure, names[best.argmax(1)], "").tolist()
        changed = [
            (one, name) for one, name in zip(batch, suggested, strict=True) if one.name != name
        ]
        with transaction.atomic():
            for speaker, name in changed:
                # Not over a name that a person has given meanwhile.
                Speaker.objects.filter(pk=speaker.pk, is_confirmed=False).update(name=name)
            recordings_changed.send(
                Recording, recordings=list({s.recording_id for s, _ in changed})
            )
        yield


def _named(collection: Collection) -> QuerySet[Speaker]:
    own = Speaker.objects.filter(recording__collection=collection, recording__removed=None)
    return own.filter(is_confirmed=True).exclude(name="")


def _prints(speakers: list[Speaker]) -> np.ndarray:
    return unpack_vectors(one.voiceprint for one in speakers)
