"""Keep bookmarks, and tell which stories have one."""

from collections import defaultdict

from django.db.models import QuerySet

from bnsite.accounts.roles import Person
from bnsite.archive.models import Recording, Story
from bnsite.desk.models import Bookmark, BookmarkList
from transcription.words import Seconds

USUAL_LIST = "Bookmarks"


def bookmarks_of(user: Person) -> QuerySet[Bookmark]:
    """Return a user's bookmarks, without those in collections that they may no longer see."""
    visible = Recording.objects.visible_to(user)
    return Bookmark.objects.filter(list__owner=user.pk, recording__in=visible)


def add_bookmark(
    user: Person, recording: Recording, time: Seconds, name: str = "", whole_story: bool = False
) -> Bookmark:
    """Bookmark a moment, or the story at it. Return the list's own bookmark if it has one."""
    lists, name = BookmarkList.objects.filter(owner=user.pk), name or USUAL_LIST
    own = lists.filter(name=name).first() or lists.filter(name__iexact=name).first()
    own = own or lists.get_or_create(owner_id=user.pk, name=name)[0]
    story = recording.stories.filter(end__gt=time).first()
    if story and whole_story:
        for mark in own.bookmarks.filter(recording=recording):
            if _is_in(mark, story):
                return mark
    title = {"title": story.title if story else recording.title}
    return own.bookmarks.get_or_create(recording=recording, time=time, defaults=title)[0]


def lists_with(user: Person, stories: list[Story]) -> dict[int, list[str]]:
    """Return, by story id, the names of the user's lists that have a bookmark in it."""
    recordings = {story.recording_id for story in stories}
    marks = Bookmark.objects.filter(list__owner=user.pk, recording__in=recordings)
    names: dict[int, set[str]] = defaultdict(set)
    for mark in marks.select_related("list"):
        for story in stories:
            if _is_in(mark, story):
                names[story.pk].add(mark.list.name)
    return {story: sorted(own) for story, own in names.items()}


def _is_in(mark: Bookmark, story: Story) -> bool:
    # Pages give times to the millisecond.
    return mark.recording_id == story.recording_id and story.start <= mark.time + 1e-3 < story.end
