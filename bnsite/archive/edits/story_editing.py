"""Save a person's edit to a story: split, merge, move, rename or label it."""

from bisect import bisect_left
from dataclasses import dataclass

from django.db import transaction

from bnsite.accounts.roles import Person
from bnsite.archive.edits.anchors import DRIFT, Anchor, locate
from bnsite.archive.edits.boundaries import SAME_PLACE, Action, Statement
from bnsite.archive.edits.errors import ConflictError, EditError, StoryGoneError
from bnsite.archive.models import Recording, Story, StoryEdit
from bnsite.archive.revisions import locked
from bnsite.archive.stories import divided, redraw
from bnsite.core.formats import timecode
from transcription.words import Seconds, middle


@dataclass(frozen=True)
class SeenStory:
    """A story as a person saw it. What is None is taken to be as it is now."""

    pk: int
    # These find it again if its row has been replaced, as it is when an edge moves.
    start: Seconds | None = None
    end: Seconds | None = None
    title: str | None = None
    kind: str | None = None


@transaction.atomic
def edit_story(
    pk: int,
    author: Person,
    seen: SeenStory,
    action: str,
    at: Seconds | Anchor,
    title: str,
    kind: str,
) -> list[StoryEdit]:
    """Save an edit, and any new headline that came with it. Raises EditError."""
    recording, title = locked(pk), " ".join(title.split())
    story = _story_now(recording, seen, action)
    if isinstance(at, Anchor):
        word = recording.words[locate(recording.words, at).first :][:1]
        at = word[0].start if word else story.end
    edits = []
    if action == Action.RENAME or title not in ("", seen.title, story.title):
        edits += _rename(story, seen, title)
        if action == Action.MERGE and (previous := _previous(story)).is_renamed:
            # A merged story keeps the first headline, so that is the one to replace.
            edits = _rename(previous, SeenStory(previous.pk), title)
    if action == Action.LABEL:
        edits += _label(story, seen, kind)
    elif action == Action.SPLIT:
        edits.append(_split(story, at))
    elif action == Action.MERGE:
        edits.append(_merge(story))
    elif action == Action.MOVE:
        edits += _move(story, at)
    for edit in edits:
        edit.author_id = author.pk
        edit.save()
    redraw(recording)
    return edits


def _story_now(recording: Recording, seen: SeenStory, action: str) -> Story:
    stories = list(recording.stories.all())
    if story := next((story for story in stories if story.pk == seen.pk), None):
        return story
    if stories and (start := seen.start) is not None:
        story = min(stories, key=lambda story: abs(story.start - start))
        if action == Action.RENAME and abs(story.start - start) <= SAME_PLACE:
            return story
        if max(abs(story.start - start), abs(story.end - (seen.end or story.end))) <= DRIFT:
            return story
    raise StoryGoneError("The stories changed meanwhile; try again.")


def _rename(story: Story, seen: SeenStory, title: str) -> list[StoryEdit]:
    """A blank title goes back to a headline from the story's words."""
    if title == story.written_title:
        return []
    if story.is_renamed and seen.title not in (None, story.title):
        message = f"Meanwhile someone renamed this story “{story.title}”."
        raise ConflictError(message, now=story.title, field="was_title")
    summary = f"Renamed “{story.title}” to “{title}”" if title else f"Cleared “{story.title}”"
    return [_edit(story, Action.RENAME, summary, value=title)]


def _label(story: Story, seen: SeenStory, kind: str) -> list[StoryEdit]:
    if not kind:
        raise EditError("Say what kind it is.")
    if story.is_confirmed and seen.kind not in (None, story.kind) and kind != story.kind:
        message = f"Meanwhile someone labelled this story as {story.kind}."
        raise ConflictError(message, now=story.kind, field="was_kind")
    return [_edit(story, Action.LABEL, f"Labelled “{story.title}” as {kind}", value=kind)]


def _split(story: Story, at: Seconds) -> StoryEdit:
    first, last = _span(story)
    if not first < (index := _index(story.recording, at)) < last:
        raise EditError("To split a story, first click a word inside it, after its first.")
    return _edit(story, Action.SPLIT, f"Split at {timecode(at)}", index)


def _merge(story: Story) -> StoryEdit:
    _previous(story)
    summary = f"Merged the story at {timecode(story.start)} into the one before"
    return _edit(story, Action.MERGE, summary)


def _move(story: Story, to: Seconds) -> list[StoryEdit]:
    (earliest, first), (_, last) = _span(_previous(story)), _span(story)
    if not earliest < (index := _index(story.recording, to)) < last:
        raise EditError("To move a story's start, first click a word in it or in the one before.")
    summary = f"Moved a start from {timecode(story.start)} to {timecode(to)}"
    return [] if index == first else [_edit(story, Action.MOVE, summary, index)]


def _previous(story: Story) -> Story:
    if previous := story.recording.stories.filter(start__lt=story.start).last():
        return previous
    raise EditError("The first story has none before it.")


def _index(recording: Recording, time: Seconds) -> int:
    return bisect_left(recording.words, time, key=middle)


def _span(story: Story) -> tuple[int, int]:
    following = story.recording.stories.filter(start__gt=story.start).first()
    last = _index(story.recording, following.start) if following else len(story.recording.words)
    return _index(story.recording, story.start), last


def _edit(
    story: Story, action: Action, summary: str, at: int | None = None, value: str = ""
) -> StoryEdit:
    recording, (first, last) = story.recording, _span(story)
    start, end, point = (
        None if n is None else Anchor.around(recording.words, n, n) for n in (first, last, at)
    )
    assert start and end
    boundary, _ = min(divided(recording), key=lambda part: abs(part[1][0].start - story.start))
    said = Statement(action, start, end, boundary.source, point, value, story.written_title)
    return StoryEdit(
        recording=recording,
        start=(point or start).start,
        statements=[said.to_json()],
        summary=summary,
    )
