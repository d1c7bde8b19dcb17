"""Split, merge, move and rename, each as the StoryEdit that it amounts to."""

from bnsite.archive.models import Story, StoryEdit
from bnsite.formats import timecode
from transcription.words import Seconds


class EditError(Exception):
    """The message is for the user."""


def split(story: Story, at: Seconds) -> StoryEdit:
    if not story.start < at < story.end:
        raise EditError("To split a story, first click a word inside it, after its first.")
    return _edit(story, [_kept(story), (at, "")], f"Split at {timecode(at)}")


def merge(story: Story) -> StoryEdit:
    previous = _previous(story)
    title = _kept(previous)[1] or _kept(story)[1]
    summary = f"Merged the story at {timecode(story.start)} into the one before"
    return _edit(story, [(previous.start, title)], summary)


def move(story: Story, to: Seconds) -> StoryEdit:
    previous = _previous(story)
    if not previous.start < to < story.end:
        raise EditError("To move a story's start, first click a word in it or in the one before.")
    summary = f"Moved a start from {timecode(story.start)} to {timecode(to)}"
    return _edit(story, [_kept(previous), (to, _kept(story)[1])], summary)


def rename(story: Story, title: str) -> StoryEdit:
    """A blank title goes back to a headline from the story's words."""
    summary = f"Renamed “{story.title}” to “{title}”" if title else f"Cleared “{story.title}”"
    return _edit(story, [(story.start, title)], summary)


def _kept(story: Story) -> tuple[Seconds, str]:
    return story.start, story.title if story.is_renamed else ""


def _previous(story: Story) -> Story:
    if previous := story.recording.stories.filter(start__lt=story.start).last():
        return previous
    raise EditError("The first story has none before it.")


def _edit(last: Story, openings: list[tuple[Seconds, str]], summary: str) -> StoryEdit:
    following = last.recording.stories.filter(start__gt=last.start).first()
    end = following.start if following else None
    return StoryEdit(recording=last.recording, openings=openings, end=end, summary=summary)
