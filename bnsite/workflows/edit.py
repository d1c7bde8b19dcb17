"""What people do to a recording's words, stories and voices."""

from typing import Any

from bnsite.accounts.roles import Person
from bnsite.archive import operations
from bnsite.archive.models import Recording, Speaker, StoryEdit
from bnsite.speakers import naming
from bnsite.workflows.derived import schedule


def correct(recording: Recording, author: Person, **correction: Any) -> Recording:
    """Save a correction, and return the recording as it then is. Raises ConflictError."""
    corrected = operations.correct(recording.pk, author, **correction)
    schedule(corrected.collection, corrected)
    return corrected


def apply(edit: StoryEdit) -> None:
    operations.apply(edit)
    schedule(edit.recording.collection, edit.recording)


def name_speaker(speaker: Speaker, name: str) -> None:
    naming.name_speaker(speaker, name)
    schedule(speaker.recording.collection, speaker.recording)
