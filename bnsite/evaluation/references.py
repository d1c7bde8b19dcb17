"""Keep, remove and restore a recording's reference, or an outside system's output for it.

A blank `system` is the reference. Whatever is removed or replaced goes to the bin.
"""

from dataclasses import asdict, dataclass, replace
from enum import Flag, auto
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from bnsite.archive.models import Recording
from bnsite.archive.revisions import locked
from bnsite.evaluation.models import BoundaryList, Output, Reference, RemovedReference, TurnList
from bnsite.evaluation.positions import Carrier
from segmentation.boundary_files import SECONDS, WORDS
from transcription.errors import TextError
from transcription.formats.scripts import Script

# The fields of a Reference or an Output.
WordFields = dict[str, Any]
# Those of a TurnList.
Turns = list[list[Any]]


class Part(Flag):
    WORDS = auto()
    BOUNDARIES = auto()
    TURNS = auto()


EVERY_PART = ~Part(0)


@dataclass(frozen=True)
class Marks:
    """The fields of a BoundaryList."""

    system: str
    unit: str
    places: list[float]
    made_from: str = ""


def word_fields(script: Script, system: str, purpose: str, made_from: str = "") -> WordFields:
    about = {} if system else {"purpose": purpose, "made_from": made_from}
    return {"stored": script.to_json(), **about}


@transaction.atomic
def keep(recording: Recording, system: str, words: WordFields | None, lists: list[Marks]) -> None:
    """Put these words, these boundaries or both in the place of what the recording has.

    Word positions move with the words of a new reference, or else leave with the old one.
    """
    locked(recording.pk)
    old_text = reference_text(recording)
    given = {marks.system for marks in lists}
    affected = Q(system__in=given) | Q(unit=WORDS) if words and not system else Q(system__in=given)
    old_lists = _marks(recording.boundary_lists.filter(affected))
    old_words = _words(recording, system) if words else None
    if words and not system:
        counted = [marks for marks in old_lists if marks.system not in given]
        lists = lists + _carried(counted, old_text, Script.from_json(words["stored"]).text)
    if old_words not in (None, words) or any(marks not in lists for marks in old_lists):
        _put_in_bin(recording, system, old_words, old_lists)

    recording.boundary_lists.filter(affected).delete()
    BoundaryList.objects.bulk_create(BoundaryList(recording=recording, **asdict(m)) for m in lists)
    if words and system:
        Output.objects.update_or_create(recording=recording, system=system, defaults=words)
    elif words:
        Reference.objects.update_or_create(recording=recording, defaults=words)


@transaction.atomic
def keep_turns(recording: Recording, system: str, turns: Turns) -> None:
    """Put these speaker turns in the place of those that the recording has."""
    locked(recording.pk)
    if (old := _turns(recording, system)) != turns:
        _put_in_bin(recording, system, None, [], old)
    TurnList.objects.update_or_create(recording=recording, system=system, defaults={"turns": turns})


@transaction.atomic
def remove(recording: Recording, system: str, parts: Part = EVERY_PART) -> None:
    """Move these parts to the bin. Word positions go with their words."""
    words, boundaries = Part.WORDS in parts, Part.BOUNDARIES in parts
    locked(recording.pk)
    leaving = Q(system=system) if boundaries else Q(pk__in=[])
    lists = recording.boundary_lists.filter(
        leaving | Q(unit=WORDS) if words and not system else leaving
    )
    old_words = _words(recording, system) if words else None
    old_turns = _turns(recording, system) if Part.TURNS in parts else None
    _put_in_bin(recording, system, old_words, _marks(lists), old_turns)
    lists.delete()
    if old_turns:
        recording.turn_lists.filter(system=system).delete()
    if words:
        _word_rows(recording, system).delete()


@transaction.atomic
def restore(removed: RemovedReference) -> None:
    """Bring it back. Anything newer in its place goes to the bin. Raises TextError."""
    recording, lists = removed.recording, [Marks(**fields) for fields in removed.boundary_lists]
    if recording.removed:
        raise TextError(f"Bring back its recording, {recording}, first.")
    locked(recording.pk)
    if not RemovedReference.everything.filter(pk=removed.pk).delete()[0]:
        return
    if removed.system or not removed.words:
        lists = _carried(lists, removed.counted_in, reference_text(recording))
        if len(lists) < len(removed.boundary_lists):
            raise TextError(
                f"Its boundaries count the words of a reference that {recording} no longer has. "
                f"Bring that back first."
            )
    keep(recording, removed.system, removed.words, lists)
    if removed.turns:
        keep_turns(recording, removed.system, removed.turns)


def mark_as_checked(recording: Recording, with_stories: bool) -> None:
    """Copy a recording's words, as they now stand, into a reference.

    Later corrections leave the copy alone.
    """
    transcript = recording.transcript
    assert transcript
    script = Script.of_words(recording.words)
    words = word_fields(script, "", Reference.Purpose.EVALUATION, str(transcript))
    starts = [story.start for story in recording.stories.all()[1:]]
    lists = [Marks("", SECONDS, starts, str(transcript.segmentation))] if with_stories else []
    keep(recording, "", words, lists)


def reference_text(recording: Recording) -> str:
    reference = Reference.objects.filter(recording=recording).first()
    return reference.script.text if reference else ""


def _carried(lists: list[Marks], old: str, new: str) -> list[Marks]:
    """Return those of the lists that have a place in the new text, with their places there."""
    if not any(marks.unit == WORDS for marks in lists):
        return lists
    carrier = Carrier(old, new)
    moved = ((m, carrier.carry(m.places) if m.unit == WORDS else m.places) for m in lists)
    return [replace(marks, places=places) for marks, places in moved if places is not None]


def _put_in_bin(
    recording: Recording,
    system: str,
    words: WordFields | None,
    lists: list[Marks],
    turns: Turns | None = None,
) -> None:
    if words or lists or turns:
        is_apart = (system or not words) and any(marks.unit == WORDS for marks in lists)
        RemovedReference.everything.create(
            recording=recording,
            system=system,
            words=words,
            boundary_lists=list(map(asdict, lists)),
            turns=turns,
            counted_in=reference_text(recording) if is_apart else "",
            removed=timezone.now(),
        )


def _word_rows(recording: Recording, system: str) -> QuerySet[Any]:
    if system:
        return Output.objects.filter(recording=recording, system=system)
    return Reference.objects.filter(recording=recording)


def _words(recording: Recording, system: str) -> WordFields | None:
    names = ["stored"] if system else ["stored", "purpose", "made_from"]
    return _word_rows(recording, system).values(*names).first()


def _turns(recording: Recording, system: str) -> Turns | None:
    return recording.turn_lists.filter(system=system).values_list("turns", flat=True).first()


def _marks(lists: QuerySet[BoundaryList]) -> list[Marks]:
    return [Marks(own.system, own.unit, own.places, own.made_from) for own in lists.order_by("pk")]
