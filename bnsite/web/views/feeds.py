"""A saved search's newest matches, for a feed reader."""

import html
import re
from datetime import datetime, timedelta
from heapq import nlargest
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.contrib.syndication.views import Feed
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.feedgenerator import Atom1Feed
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from bnsite.desk.models import SavedSearch
from bnsite.desk.searches import found_times, results_of
from bnsite.search.documents import EPOCH
from bnsite.search.hits import Hit
from bnsite.search.scope import Scope

MOST_ENTRIES = 50


class Entry(NamedTuple):
    hit: Hit
    found: datetime


class SearchFeed(Feed):
    feed_type = Atom1Feed
    author_name = "bnsite"

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> SavedSearch:
        return get_object_or_404(SavedSearch, secret=kwargs["secret"], owner__is_active=True)

    def title(self, saved: SavedSearch) -> str:
        return _printable(saved.name)

    def link(self, saved: SavedSearch) -> str:
        return f"/?{saved.parameters}"

    def items(self, saved: SavedSearch) -> list[Entry]:
        results = results_of(saved, Scope(saved.owner))
        times = found_times(saved, results)
        newest = nlargest(MOST_ENTRIES, times, key=lambda story: (times[story], story))
        hits = results.hits(results.scope.contents(newest))
        return [Entry(hit, EPOCH + timedelta(microseconds=times[hit.story.pk])) for hit in hits]

    def item_title(self, item: Entry) -> str:
        is_invented = item.hit.story.recording.collection.is_invented
        return _printable(
            f"Invented: {item.hit.story.title}" if is_invented else item.hit.story.title
        )

    def item_description(self, item: Entry) -> str:
        recording = item.hit.story.recording
        source = filter(None, [recording.channel, recording.title, recording.aired])
        passage = f"{', '.join(source)}: … {item.hit.snippets[0].text} …"
        # Readers show this as HTML.
        return html.escape(_printable(" · ".join([passage, *item.hit.reasons])))

    def item_link(self, item: Entry) -> str:
        return item.hit.story.get_absolute_url()

    def item_pubdate(self, item: Entry) -> Any:
        return item.hit.story.recording.published

    def item_updateddate(self, item: Entry) -> datetime:
        return item.found


def _printable(text: str) -> str:
    """XML cannot hold control characters."""
    return re.sub("[\x00-\x1f\ufffe\uffff]", " ", text)


feed = login_not_required(require_safe(never_cache(SearchFeed())))
