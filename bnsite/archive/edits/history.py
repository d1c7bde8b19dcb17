"""List a recording's edits, and undo any of them."""

from itertools import chain
from operator import attrgetter

from django.db import transaction

from bnsite.accounts.roles import Person
from bnsite.archive.edits.errors import EditError
from bnsite.archive.models import Correction, Edit, Recording, StoryEdit, Undo, VoiceNaming
from bnsite.archive.revisions import locked, revise
from bnsite.archive.stories import divided, redraw

KINDS = (Correction, StoryEdit, VoiceNaming, Undo)


def history(recording: Recording) -> list[Edit]:
    """Return all that people have done to a recording, the latest first."""
    edits = (kind.objects.filter(recording=recording).select_related("author") for kind in KINDS)
    return sorted(chain(*edits), key=attrgetter("created", "pk"), reverse=True)


@transaction.atomic
def undo(pk: int, author: Person, key: str) -> Undo | None:
    """Undo an entry of the history, and leave later ones standing. Raises EditError.

    To undo an undo is to restore its edit. Return None if someone has already done this.
    """
    recording = locked(pk)
    if (entry := _find(recording, key)).is_undone:
        return None
    edit = _find(recording, entry.edit) if isinstance(entry, Undo) else entry
    before = _state(recording)
    edit.is_undone = not edit.is_undone
    edit.save(update_fields=["is_undone"])
    if isinstance(edit, VoiceNaming):
        _rename_voice(recording, edit)
    recording = locked(pk)
    if recording.transcript:
        redraw(recording)
    recording.undos.filter(edit=edit.key).update(is_undone=True)
    return recording.undos.create(
        author_id=author.pk,
        edit=edit.key,
        summary=f"{'Undid' if edit.is_undone else 'Restored'}: {edit.summary}",
        is_overridden=_state(recording) == before,
    )


def _find(recording: Recording, key: str) -> Edit:
    name, _, pk = key.partition("-")
    for kind in KINDS:
        is_valid = name == kind.KIND and pk.isdecimal() and len(pk) < 19
        if is_valid and (edit := kind.objects.filter(recording=recording, pk=int(pk)).first()):
            return edit
    raise EditError("The history has no such entry.")


def _state(recording: Recording) -> tuple[object, ...]:
    """Return what a reader sees of a recording's words, stories and voices."""
    stories = divided(recording) if recording.transcript else []
    voices = list(recording.speakers.values_list("name", "is_confirmed"))
    return [(b.title, b.kind, [(w.text, w.origin) for w in words]) for b, words in stories], voices


def _rename_voice(recording: Recording, naming: VoiceNaming) -> None:
    """Give a voice the latest name that stands, or else the one that it had before any."""
    if naming.number is None:
        raise EditError("That voice has not been found since the recording was analysed again.")
    own = list(recording.voice_namings.filter(number=naming.number))
    name = next((one.name for one in reversed(own) if not one.is_undone), own[0].was)
    speaker = recording.speakers.filter(number=naming.number)
    speaker.update(name=name or "", is_confirmed=name is not None)
    # A voice that has no name now may be given a suggestion again.
    revise(Recording.objects.filter(pk=recording.pk))
