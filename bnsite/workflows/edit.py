"""What people do to a recording's words, stories and voices.

Each function returns the entries that it added to the history, and raises EditError, or its
ConflictError, if it saved nothing.
"""

from bnsite.accounts.roles import Person
from bnsite.archive.edits import correcting, history, story_editing
from bnsite.archive.edits.anchors import Anchor
from bnsite.archive.edits.story_editing import SeenStory
from bnsite.archive.models import Correction, Recording, StoryEdit, Undo, VoiceNaming
from bnsite.speakers import naming
from bnsite.workflows.derived import schedule
from transcription.words import Seconds


def correct(
    recording: Recording,
    author: Person,
    start: Seconds,
    end: Seconds,
    text: str,
    was: str | None = None,
    checked: bool = False,
    seen: Anchor | None = None,
) -> list[Correction]:
    """Change the words between two times to `text`, keeping what others changed meanwhile.

    `was` is the text that the author saw there. `seen` says that better, with each word's times
    and its neighbours. `checked` vouches for the words that they saw and left too.
    """
    if not seen:
        words = Recording.objects.get(pk=recording.pk).words
        seen = correcting.seen_between(words, start, end, was)
    saved = correcting.correct(recording.pk, author, seen, text, checked)
    schedule(recording.collection, recording)
    return saved


def edit_story(
    recording: Recording,
    author: Person,
    story: int,
    action: str,
    at: Seconds | None = None,
    title: str = "",
    kind: str = "",
    *,
    start: Seconds | None = None,
    end: Seconds | None = None,
    was_title: str | None = None,
    was_kind: str | None = None,
    seen: Anchor | None = None,
) -> list[StoryEdit]:
    """Split, merge, move, rename or label the story with this id. Any action takes a new `title`.

    The keyword arguments are the story, and the place `at`, as the author saw them. So both are
    found again after a rescore, and nobody's headline or label is replaced unseen.
    """
    own = SeenStory(story, start, end, was_title, was_kind)
    saved = story_editing.edit_story(
        recording.pk, author, own, action, seen or at or 0, title, kind
    )
    schedule(recording.collection, recording)
    return saved


def name_speaker(
    recording: Recording, author: Person, number: int, name: str, was: str | None = None
) -> list[VoiceNaming]:
    """Name a voice. `was` is the name that the author saw. Raises Speaker.DoesNotExist too."""
    saved = naming.name_speaker(recording.pk, author, number, name, was)
    schedule(recording.collection, recording)
    return saved


def undo(recording: Recording, author: Person, edit: str) -> list[Undo]:
    """Undo the entry of the history that has this key. To undo an undo restores its edit."""
    saved = history.undo(recording.pk, author, edit)
    schedule(recording.collection, recording)
    return [saved] if saved else []
