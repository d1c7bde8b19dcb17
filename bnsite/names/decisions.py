"""Add a reviewed name to the glossary or dismiss it, and undo either. A job does the mending."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from bnsite.accounts.roles import Person
from bnsite.archive.models import Collection, Correction
from bnsite.names.models import DecidedSpelling, Decision
from bnsite.names.review import mentions_in
from transcription.errors import TextError
from transcription.lm.glossary import Name, parse_glossary

EXAMPLES = 5


class Outcome(NamedTuple):
    spellings: list[str]
    mended: int
    examples: list[Correction]


@transaction.atomic
def decide(collection: Collection, author: Person, spellings: Sequence[str], name: str) -> Decision:
    """Say that these spellings are this name or, if it is blank, dismiss them. Raises TextError."""
    is_added = bool(name) and _add_to_glossary(collection, name)
    decision = collection.name_decisions.create(name=name, is_added=is_added, author_id=author.pk)
    places = mentions_in(collection).filter(text__in=[*spellings, name])
    DecidedSpelling.objects.bulk_create(
        DecidedSpelling(
            decision=decision, recording_id=pk, text=text, is_to_mend=name not in ("", text)
        )
        for pk, text in places.values_list("story__recording", "text").distinct()
    )
    return decision


@transaction.atomic
def undo(decision: Decision) -> None:
    if not Decision.objects.filter(pk=decision.pk, is_undone=False).update(is_undone=True):
        return
    if not decision.is_added:
        return
    standing = decision.collection.name_decisions.filter(name=decision.name, is_undone=False)
    # A later decision for the same name still needs it, and takes it over.
    if not standing.update(is_added=True):
        lines = _locked_lines(decision.collection)
        _save(decision.collection, [line for line in lines if line != str(Name(decision.name))])


def outcome_of(decision: Decision) -> Outcome:
    """Return what a decision did to the recordings that are still in its collection."""
    here = {"recording__collection": decision.collection_id, "recording__removed": None}
    spellings = decision.spellings.filter(**here).exclude(text=decision.name).order_by("text")
    mended = Correction.objects.filter(mend__decision=decision, is_undone=False, **here)
    return Outcome(
        list(spellings.values_list("text", flat=True).distinct()),
        mended.count(),
        list(mended.select_related("recording")[:EXAMPLES]),
    )


def _add_to_glossary(collection: Collection, name: str) -> bool:
    """Return whether the glossary lacked it."""
    lines = _locked_lines(collection)
    listed = parse_glossary(lines, "the glossary")
    if any(f" {name} " in f" {one.text} " for one in listed):
        return False
    # A pasted table may not take a plain line, and is then written out as a list.
    for before in (lines, list(map(str, listed))):
        after = [*before, str(Name(name))]
        if parse_glossary(after, "the glossary") == [*listed, Name(name)]:
            _save(collection, after)
            return True
    raise TextError(f"The glossary cannot hold “{name}” as a name.")


def _locked_lines(collection: Collection) -> list[str]:
    own = Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)
    return own.glossary.splitlines()


def _save(collection: Collection, lines: list[str]) -> None:
    collection.glossary = "\n".join(lines)
    collection.save(update_fields=["glossary"])
