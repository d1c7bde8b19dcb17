"""Queries for what a story is labelled with, such as `channel:bbc` or `date:2024-03`."""

import calendar
import re
from datetime import date

from tantivy import Query

from bnsite.search.analysis import label_terms, plain_words
from bnsite.search.documents import SCHEMA, whole_label
from bnsite.search.scope import Scope, among, between
from bnsite.search.syntax import Phrase, Prefix, QueryError, Words
from transcription.languages.names import language_code

# Each may take a pass over every label in the index.
MOST_PREFIXES = 3


def label_query(leaf: Words | Phrase | Prefix, scope: Scope) -> Query | None:
    """Return a query for a whole label if it is quoted, and otherwise for any that has the word.

    Return None for a date or a language that is neither, and so is only a word. Raises QueryError.
    """
    typed = " ".join(leaf.texts)
    if leaf.field == "date":
        return _dates(typed) if re.search(r"\d", typed) else None
    if leaf.field == "language":
        code = language_code(typed)
        return Query.term_query(SCHEMA, "language", code, "basic") if code else None
    if typed.count("*") > MOST_PREFIXES:
        raise QueryError(f"A {leaf.field} can have at most {MOST_PREFIXES} words with *.")
    parts = [part for text in leaf.texts for part in _patterns(text)]
    whole = whole_label(parts)
    if not isinstance(leaf, Phrase):
        whole = whole_label([f"(.*_)?{'_'.join(parts)}(_.*)?"])
    elif typed.endswith("*"):
        whole += ".*"
    if leaf.field == "collection":
        names = {pk: whole_label(label_terms(name)) for pk, name in scope.collections.items()}
        return among("collection", (pk for pk in names if re.fullmatch(whole, names[pk])))
    # One word needs no pass over every label.
    pattern = parts[0] if len(parts) == 1 and not isinstance(leaf, Phrase) else whole
    return Query.regex_query(SCHEMA, f"{leaf.field}_terms", pattern)


def _patterns(text: str) -> list[str]:
    """Return a regular expression for each of a word's terms."""
    terms = label_terms(text)
    if not text.endswith("*"):
        return terms
    # "Labour" is indexed as "labor", which "labour*" must find.
    starts = dict.fromkeys([*plain_words(text)[-1:], *terms[-1:]])
    return [*terms[:-1], f"({'|'.join(starts)})[^_]*" if starts else "[^_]+"]


def _dates(typed: str) -> Query:
    """A year, a month or a day, or two of those with `..` between them."""
    first, dots, last = typed.partition("..")
    since, until = _edge(first, is_last=False), _edge(last if dots else first, is_last=True)
    if since and until and since > until:
        raise QueryError(f"“date:{typed}” ends before it starts. Put the earlier date first.")
    return between(since, until)


def _edge(typed: str, is_last: bool) -> date | None:
    if not typed:
        return None
    if not (match := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?))?(?:[-/.](\d\d?))?", typed)):
        raise QueryError(f"Write the date “{typed}” year first, as 2024, 2024-03 or 2024-03-31.")
    try:
        year, month = int(match[1]), int(match[2] or (12 if is_last else 1))
        day = match[3] or (calendar.monthrange(year, month)[1] if is_last else 1)
        return date(year, month, int(day))
    except ValueError:
        raise QueryError(f"There is no date {typed}. The order is year, month, day.") from None
