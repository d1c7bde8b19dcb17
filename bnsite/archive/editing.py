"""Split, merge, move, rename and label, each as the StoryEdit that it amounts to."""

from bnsite.archive.models import Story, StoryEdit
from bnsite.core.formats import timecode
from transcription.words import Seconds


class EditError(Exception):
    """The message is for the user."""


def split(story: Story, at: Seconds) -> StoryEdit:
    if not story.start < at < story.end:
        raise EditError("To split a story, first click a word inside it, after its first.")
    return _edit(story, [(story.start, *said_of(story)), (at, "", "")], f"Split at {timecode(at)}")


def merge(story: Story) -> StoryEdit:
    previous = _previous(story)
    (title, kind), (other_title, other_kind) = said_of(previous), said_of(story)
    summary = f"Merged the story at {timecode(story.start)} into the one before"
    # News that is joined to an advert must not be hidden with it.
    return _edit(
        story, [(previous.start, title or other_title, kind * (kind == other_kind))], summary
    )


def move(story: Story, to: Seconds) -> StoryEdit:
    previous = _previous(story)
    if not previous.start < to < story.end:
        raise EditError("To move a story's start, first click a word in it or in the one before.")
    summary = f"Moved a start from {timecode(story.start)} to {timecode(to)}"
    return _edit(story, [(previous.start, *said_of(previous)), (to, *said_of(story))], summary)


def rename(story: Story, title: str) -> StoryEdit:
    """A blank title goes back to a headline from the story's words."""
    summary = f"Renamed “{story.title}” to “{title}”" if title else f"Cleared “{story.title}”"
    return _edit(story, [(story.start, title, said_of(story)[1])], summary)


def label(story: Story, kind: str) -> StoryEdit:
    if not kind:
        raise EditError("Say what kind it is.")
    summary = f"Labelled “{story.title}” as {kind}"
    return _edit(story, [(story.start, said_of(story)[0], kind)], summary)


def said_of(story: Story) -> tuple[str, str]:
    """The title and the kind that people have given it. Either may be blank."""
    return story.title * story.is_renamed, story.kind * story.is_confirmed


def _previous(story: Story) -> Story:
    if previous := story.recording.stories.filter(start__lt=story.start).last():
        return previous
    raise EditError("The first story has none before it.")


def _edit(last: Story, boundaries: list[tuple[Seconds, str, str]], summary: str) -> StoryEdit:
    following = last.recording.stories.filter(start__gt=last.start).first()
    end = following.start if following else None
    return StoryEdit(recording=last.recording, boundaries=boundaries, end=end, summary=summary)
