"""Keep bookmarks and searches, and tell what is new in a search."""

from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import QueryDict

from bnsite.accounts.roles import Person
from bnsite.archive.models import Recording
from bnsite.core.forms import cleaned
from bnsite.desk.models import Bookmark, BookmarkList, SavedSearch
from bnsite.search.forms import SearchForm
from bnsite.search.results import Results
from bnsite.search.scope import Scope
from transcription.words import Seconds

USUAL_LIST = "Bookmarks"
MOST_SEARCHES = 100


def bookmarks_of(user: Person) -> QuerySet[Bookmark]:
    """Return a user's bookmarks, without those in collections that they may no longer see."""
    visible = Recording.objects.visible_to(user)
    return Bookmark.objects.filter(list__owner=user.pk, recording__in=visible)


def add_bookmark(user: Person, recording: Recording, time: Seconds, name: str = "") -> Bookmark:
    own, _ = BookmarkList.objects.get_or_create(owner_id=user.pk, name=name or USUAL_LIST)
    story = recording.stories.filter(end__gt=time).first()
    title = {"title": story.title if story else recording.title}
    return own.bookmarks.get_or_create(recording=recording, time=time, defaults=title)[0]


def save_search(user: Person, parameters: str, name: str = "") -> SavedSearch:
    form = SearchForm(QueryDict(parameters))
    cleaned(form)
    given: dict[str, Any] = {key: value for key, value in asdict(form.search).items() if value}
    own, parameters = SavedSearch.objects.filter(owner=user.pk), urlencode(given, doseq=True)
    if same := own.filter(parameters=parameters).first():
        return same
    if own.count() >= MOST_SEARCHES:
        raise BadRequest(
            f"You have {MOST_SEARCHES} saved searches, which is the limit. Remove one."
        )
    labels = (given.get(key) for key in ("q", "channel", "programme", "speaker", "topic"))
    name = name or ", ".join(filter(None, (*labels, *form.search.name))) or "Every story"
    saved = SavedSearch(owner_id=user.pk, name=name[:200], parameters=parameters)
    mark_seen(saved, Scope(user))
    return saved


def results_of(saved: SavedSearch, scope: Scope) -> Results:
    form = SearchForm(QueryDict(saved.parameters))
    cleaned(form)
    return Results(form.search, scope)


def count_new(saved: SavedSearch, scope: Scope) -> int:
    return results_of(saved, scope).newest(1, saved.seen).count


def mark_seen(saved: SavedSearch, scope: Scope) -> None:
    # By the index and not the clock, or a story on its way into the index would never be new.
    saved.seen = results_of(saved, scope).newest(1, saved.seen).latest
    saved.save(update_fields=["seen"] if saved.pk else None)
