from html import escape
from itertools import groupby

from django import template
from django.utils.safestring import SafeString, mark_safe

from bnsite.search.snippets import Snippet

register = template.Library()


@register.filter
def highlighted(snippet: Snippet) -> SafeString:
    runs = [
        (matched, escape(" ".join(text for text, _ in run)))
        for matched, run in groupby(snippet.words, key=lambda word: word[1])
    ]
    return mark_safe(" ".join(f"<mark>{text}</mark>" if hit else text for hit, text in runs))
