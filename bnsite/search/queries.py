"""A query's tree as a Tantivy query, which finds the exact and stemmed matches and no others."""

import calendar
import re
from collections.abc import Callable, Hashable
from datetime import date
from functools import partial
from itertools import groupby, pairwise, permutations
from operator import itemgetter
from typing import Any, TypeVar

from tantivy import Occur, Query

from bnsite.search.analysis import analyse, label_terms
from bnsite.search.documents import SCHEMA
from bnsite.search.scope import Scope, among, any_of, between, filtered, unscored
from bnsite.search.syntax import (
    LABELS,
    All,
    Either,
    Leaf,
    Near,
    Node,
    Not,
    Phrase,
    Words,
    positive_leaves,
)
from transcription.languages.names import language_code

TITLE_BOOST, TOGETHER_BOOST = 0.5, 2.0
# Tantivy charges for a change of order, so up to this many words are tried in each.
MOST_REORDERED = 4
Terms = tuple[str, ...]
Analysed = TypeVar("Analysed", bound=Hashable)


def matching(tree: Node, scope: Scope) -> Query:
    match tree:
        case Not():
            return matching(All((tree,)), scope)
        case All(parts):
            clauses = [
                (Occur.MustNot, matching(part.part, scope))
                if isinstance(part, Not)
                else (Occur.Must, matching(part, scope))
                for part in parts
            ]
            if all(isinstance(part, Not) for part in parts):
                clauses.append((Occur.Must, unscored(Query.all_query())))
            return Query.boolean_query(clauses)
        case Either(parts):
            return any_of(matching(part, scope) for part in parts)
        case _ if tree.field in LABELS:
            label = _label(tree, scope)
            return unscored(label) if label else matching(Words(tree.texts), scope)
        case Words(texts, field):
            # Word by word, since a story may have one in English and the next in Spanish.
            own = [_all_words(part, field, scope) for part in _separable(texts, scope)]
            return Query.boolean_query([(Occur.Must, query) for query in own])
        case Phrase(texts, field):
            return in_each_language(
                scope, partial(phrase_terms, texts), partial(_phrase, f"{field}_forms")
            )
    return _near(tree, scope)


def ranked(tree: Node, scope: Scope) -> Query:
    """Return a query for the same stories as `matching`, scored for ranking.

    Words side by side, or in the headline, count for more.
    """
    clauses = [(Occur.Must, matching(tree, scope))]
    for leaf in positive_leaves(tree):
        boosts = in_each_language(scope, partial(_stems, leaf.texts), partial(_boosts, leaf))
        clauses.append((Occur.Should, boosts))
    return Query.boolean_query(clauses)


def in_each_language(
    scope: Scope, analysed: Callable[[str], Analysed], build: Callable[[Analysed], Query]
) -> Query:
    """Ask each story in the terms of its own languages. Those that agree share one query."""
    codes: dict[Analysed, list[str]] = {}
    for code in scope.languages:
        codes.setdefault(analysed(code), []).append(code)
    if len(codes) == 1:
        return build(*codes)
    queries = [
        filtered(build(terms), Query.term_set_query(SCHEMA, "language", own))
        for terms, own in codes.items()
    ]
    return Query.disjunction_max_query(queries)


def word_terms(texts: Terms, language: str) -> list[Terms]:
    """Return the stems of each word. One with a hyphen has several, which must stand together."""
    analysis = analyse(texts, language)
    pairs = zip(analysis.firsts, analysis.stems, strict=True)
    return [tuple(stem for _, stem in own) for _, own in groupby(pairs, itemgetter(0))]


def phrase_terms(texts: Terms, language: str) -> Terms:
    """Return the unstemmed terms of a phrase, with a `*` after each prefix."""
    terms: list[str] = []
    for is_prefix, run in groupby(texts, lambda text: text.endswith("*")):
        if is_prefix:
            # In no language, or "twenty*" would become a number.
            terms += " ".join(f"{' '.join(label_terms(text))}*" for text in run).split()
        else:
            terms += analyse(list(run), language).forms
    return tuple(terms)


def _stems(texts: Terms, language: str) -> Terms:
    return tuple(analyse(texts, language).stems)


def _separable(texts: Terms, scope: Scope) -> list[Terms]:
    """The words one by one, but for those that some language reads as one number."""
    analyses = (analyse(texts, code) for code in scope.languages)
    starts: set[int] = set()
    inner: set[int] = set()
    for analysis in analyses:
        starts.update(analysis.firsts)
        for first, last in zip(analysis.firsts, analysis.lasts, strict=True):
            inner.update(range(first + 1, last + 1))
    return [texts[a:b] for a, b in pairwise([*sorted(starts - inner), len(texts)])]


def _all_words(texts: Terms, field: str, scope: Scope) -> Query:
    return in_each_language(
        scope,
        lambda code: tuple(word_terms(texts, code)),
        lambda words: Query.boolean_query([(Occur.Must, _phrase(field, own)) for own in words]),
    )


def _boosts(leaf: Leaf, stems: Terms) -> Query:
    in_title = any_of(_phrase("title", (stem,)) for stem in stems)
    boosts = [Query.boost_query(in_title, TITLE_BOOST)]
    if isinstance(leaf, Words) and len(stems) > 1:
        boosts.append(Query.boost_query(_phrase(leaf.field, stems), TOGETHER_BOOST))
    return any_of(boosts)


def _near(node: Near, scope: Scope) -> Query:
    has_prefix = any(text.endswith("*") for text in node.texts)
    field, analysed = (f"{node.field}_forms", phrase_terms) if has_prefix else (node.field, _stems)

    def in_any_order(terms: Terms) -> Query:
        orders = set(permutations(terms)) if len(terms) <= MOST_REORDERED else [terms]
        return any_of(_phrase(field, order, node.reach) for order in orders)

    return in_each_language(scope, partial(analysed, node.texts), in_any_order)


def _phrase(field: str, terms: Terms, slop: int = 0) -> Query:
    if not terms:
        return Query.empty_query()
    patterns: list[Any] = [term.replace(".", r"\.").replace("*", ".*") for term in terms]
    has_prefix = any(term.endswith("*") for term in terms)
    if len(terms) == 1 and has_prefix:
        return Query.regex_query(SCHEMA, field, patterns[0])
    if len(terms) == 1:
        return Query.term_query(SCHEMA, field, terms[0], "freq")
    if has_prefix:
        return Query.regex_phrase_query(SCHEMA, field, patterns, slop)
    return Query.phrase_query(SCHEMA, field, list(terms), slop)


def _label(leaf: Leaf, scope: Scope) -> Query | None:
    """None for a date or a language that is neither."""
    typed = " ".join(leaf.texts)
    match leaf.field:
        case "date":
            return _dates(typed)
        case "language":
            code = language_code(typed)
            return Query.term_query(SCHEMA, "language", code, "basic") if code else None
        case "collection":
            sought = f" {' '.join(label_terms(typed))}" + ("" if typed.endswith("*") else " ")
            names = scope.collections.items()
            return among(
                "collection", (k for k, v in names if sought in f" {' '.join(label_terms(v))} ")
            )
    return _phrase(f"{leaf.field}_terms", phrase_terms(leaf.texts, ""))


def _dates(typed: str) -> Query | None:
    """A year, a month or a day, or two of those with `..` between them."""
    ends = typed.split("..")
    try:
        return between(_edge(ends[0], last=False), _edge(ends[-1], last=True))
    except ValueError:
        return None


def _edge(typed: str, last: bool) -> date | None:
    if not typed:
        return None
    if not (match := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?))?(?:[-/.](\d\d?))?", typed)):
        raise ValueError
    year, month = int(match[1]), int(match[2] or (12 if last else 1))
    return date(year, month, int(match[3] or (calendar.monthrange(year, month)[1] if last else 1)))
