from collections.abc import Mapping
from functools import partial
from html import escape
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django import template
from django.http import HttpRequest, QueryDict
from django.utils.safestring import SafeString, mark_safe

from bnsite.archive.models import Recording, Story
from bnsite.search.analysis import analyse_words
from bnsite.search.facets import USUAL_VALUES, Value, filter_labels
from bnsite.search.forms import TrendForm
from bnsite.search.matches import Span, matches_of, patterns_of
from bnsite.search.patterns import separable
from bnsite.search.positions import Terms, pack_terms
from bnsite.search.related import related_stories
from bnsite.search.scope import Scope, Search
from bnsite.search.snippets import Snippet
from bnsite.search.syntax import LONGEST_QUERY, QueryError, enclosed, parse
from bnsite.search.trends import MOST_QUERIES
from transcription.words import Seconds

register = template.Library()


@register.filter
def highlighted(snippet: Snippet) -> SafeString:
    runs = [
        (matched, escape(" ".join(text for text, _ in run)))
        for matched, run in groupby(snippet.words, key=lambda word: word.is_match)
    ]
    return mark_safe(" ".join(f"<mark>{text}</mark>" if hit else text for hit, text in runs))


@register.filter
def narrowed(asked: QueryDict, change: Mapping[str, str]) -> str:
    """Return the address of a search's first page, with a filter switched on or off."""
    parameters = {key: own for key, own in asked.lists() if any(own) and key != "page"}
    is_on = _is_on(asked, change)
    for key, value in change.items():
        others = [v for v in parameters.get(key, ()) if v != value] if key == "name" else []
        parameters[key] = others if is_on else [*others, value]
    return f"?{urlencode(parameters, doseq=True)}"


@register.filter
def with_term(typed: str, term: str) -> str:
    return f"{enclosed(typed)} {term}"


@register.filter
def widened(typed: str, terms: list[str]) -> str:
    return " OR ".join([enclosed(typed), *terms])


@register.filter
def at_key(values: Mapping[Any, Any], key: Any) -> Any:
    return values.get(key)


@register.filter
def topic_trend(asked: QueryDict, values: list[Value]) -> str:
    """Return the parameters of a trend of the commonest topics among these results."""
    typed = asked.get("q", "")
    kept = {key: own for key, own in asked.lists() if key in TrendForm.base_fields}
    topics = (value.label.replace('"', " ") for value in values[:MOST_QUERIES])
    queries = [with_term(typed, f'topic:"{topic}"').strip() for topic in topics]
    return f"?{urlencode(kept | {'query': queries}, doseq=True)}"


@register.simple_tag
def facet_links(asked: QueryDict, values: list[Value]) -> SafeString:
    """Return a facet's list. All but its first few values are folded away, unless chosen."""
    # Not a template loop, which would take a tenth of the page's time.
    shown, folded = list[str](), list[str]()
    for number, value in enumerate(values):
        is_on = _is_on(asked, value.filter)
        current = ' aria-current="true"' if is_on else ""
        (shown if is_on or number < USUAL_VALUES or "since" in value.filter else folded).append(
            f'<li><a href="{escape(narrowed(asked, value.filter))}"{current}>'
            f"<span>{escape(value.label)}</span> {value.count:,}</a></li>"
        )
    more = f"<details><summary>{len(folded)} more</summary><ul>{''.join(folded)}</ul></details>"
    return mark_safe(f"<ul>{''.join(shown)}</ul>{more if folded else ''}")


@register.simple_tag
def filters_in(asked: QueryDict, search: Search, scope: Scope) -> list[tuple[str, dict[str, Any]]]:
    """Return the label of each filter that is on, and the change that takes it off."""
    return [
        (label, {key: label if key == "name" else asked[key]})
        for key, label in filter_labels(search, scope)
    ]


@register.simple_tag
def hits_in(recording: Recording, typed: str) -> list[tuple[Seconds, Seconds]]:
    """Return when the first and the last word of each match start. Overlapping ones are joined."""
    if not typed or not (words := recording.words):
        return []
    said = analyse_words(words, recording.language)
    spans: list[Span] = []
    try:
        tree = parse(typed[:LONGEST_QUERY], partial(separable, languages=said.languages))
        matches = matches_of(said, Terms(pack_terms(said)), patterns_of(tree, *said.languages))
    except QueryError:
        return []
    for first, last, _ in matches:
        if spans and first <= spans[-1].last + 1:
            spans[-1] = Span(spans[-1].first, max(spans[-1].last, last))
        else:
            spans.append(Span(first, last))
    return [(words[first].start, words[last].start) for first, last in spans]


@register.simple_tag
def related_to(story: Story, request: HttpRequest) -> list[Story]:
    return related_stories(story, Scope(request.user))


def _is_on(asked: QueryDict, change: Mapping[str, str]) -> bool:
    return all(value in asked.getlist(key) for key, value in change.items())
