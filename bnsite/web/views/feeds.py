"""A saved search's newest exact matches, for a feed reader."""

import html
import re
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.syndication.views import Feed
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.feedgenerator import Atom1Feed
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from bnsite.desk.models import SavedSearch
from bnsite.desk.operations import results_of
from bnsite.search.results import Hit
from bnsite.search.scope import Scope

MOST_ENTRIES = 50


class SearchFeed(Feed):
    feed_type = Atom1Feed
    author_name = "bnsite"

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> SavedSearch:
        return get_object_or_404(SavedSearch, secret=kwargs["secret"], owner__is_active=True)

    def title(self, saved: SavedSearch) -> str:
        return _printable(saved.name)

    def link(self, saved: SavedSearch) -> str:
        return f"/?{saved.parameters}"

    def items(self, saved: SavedSearch) -> list[Hit]:
        results = results_of(saved, Scope(saved.owner))
        return results.exact_hits(results.newest(MOST_ENTRIES).contents)

    def item_title(self, item: Hit) -> str:
        is_invented = item.story.recording.collection.is_invented
        return _printable(f"Invented: {item.story.title}" if is_invented else item.story.title)

    def item_description(self, item: Hit) -> str:
        recording = item.story.recording
        source = filter(None, [recording.channel, recording.title, recording.aired])
        # Readers show this as HTML.
        return html.escape(_printable(f"{', '.join(source)}: … {item.snippets[0].text} …"))

    def item_link(self, item: Hit) -> str:
        return item.story.get_absolute_url()

    def item_pubdate(self, item: Hit) -> Any:
        return item.story.recording.published


def _printable(text: str) -> str:
    """XML cannot hold control characters."""
    return re.sub("[\x00-\x1f\ufffe\uffff]", " ", text)


feed = login_not_required(require_safe(never_cache(SearchFeed())))
