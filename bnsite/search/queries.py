"""A query's tree as a Tantivy query, which finds the exact and stemmed matches and no others."""

import calendar
import re
from collections.abc import Callable, Iterator
from datetime import date
from itertools import groupby, permutations
from operator import itemgetter
from typing import Any

from tantivy import Occur, Query

from bnsite.search.analysis import analyse, label_terms
from bnsite.search.documents import SCHEMA
from bnsite.search.scope import Scope, among, any_of, between, only, unscored
from bnsite.search.syntax import LABELS, All, Either, Leaf, Near, Node, Not, Phrase, Words, wanted
from transcription.languages.names import language_code

TITLE_BOOST, TOGETHER_BOOST = 0.5, 2.0
# Tantivy charges for a change of order, so up to this many words are tried in each.
MOST_REORDERED = 4
Terms = tuple[str, ...]


def matching(tree: Node, scope: Scope) -> Query:
    return in_each_language(scope, lambda language: _compile(tree, language, scope))


def ranked(tree: Node, scope: Scope) -> Query:
    """The same stories. Words side by side, or in the headline, count for more."""

    def in_language(language: str) -> Query:
        clauses = [(Occur.Must, _compile(tree, language, scope))]
        for leaf in wanted(tree):
            stems = analyse(leaf.texts, language).stems
            if isinstance(leaf, Words) and len(stems) > 1:
                together = Query.boost_query(_phrase(leaf.field, stems), TOGETHER_BOOST)
                clauses.append((Occur.Should, together))
            in_title = any_of(_phrase("title", [stem]) for stem in stems)
            clauses.append((Occur.Should, Query.boost_query(in_title, TITLE_BOOST)))
        return Query.boolean_query(clauses)

    return in_each_language(scope, in_language)


def in_each_language(scope: Scope, build: Callable[[str], Query]) -> Query:
    if len(scope.languages) == 1:
        return build(scope.languages[0])
    return any_of(
        only(build(code), Query.term_query(SCHEMA, "language", code, "basic"))
        for code in scope.languages
    )


def word_terms(texts: Terms, language: str) -> list[Terms]:
    """The stems of each word. One with a hyphen has several, which must stand together."""
    analysis = analyse(texts, language)
    pairs = zip(analysis.firsts, analysis.stems, strict=True)
    return [tuple(stem for _, stem in own) for _, own in groupby(pairs, itemgetter(0))]


def phrase_terms(texts: Terms, language: str) -> Terms:
    """The forms of a phrase, with a `*` after each prefix."""
    terms: list[str] = []
    for is_prefix, run in groupby(texts, lambda text: text.endswith("*")):
        if is_prefix:
            # In no language, or "twenty*" would become a number.
            terms += " ".join(f"{' '.join(label_terms(text))}*" for text in run).split()
        else:
            terms += analyse(list(run), language).forms
    return tuple(terms)


def _compile(node: Node, language: str, scope: Scope) -> Query:
    match node:
        case Not():
            return _compile(All((node,)), language, scope)
        case All(parts):
            clauses = [
                (Occur.MustNot, _compile(part.part, language, scope))
                if isinstance(part, Not)
                else (Occur.Must, _compile(part, language, scope))
                for part in parts
            ]
            if all(isinstance(part, Not) for part in parts):
                clauses.append((Occur.Must, unscored(Query.all_query())))
            return Query.boolean_query(clauses)
        case Either(parts):
            return any_of(_compile(part, language, scope) for part in parts)
        case _ if node.field in LABELS:
            label = _label(node, scope)
            return unscored(label) if label else _compile(Words(node.texts), language, scope)
        case Words(texts, field):
            own = [_phrase(field, list(terms)) for terms in word_terms(texts, language)]
            return Query.boolean_query([(Occur.Must, query) for query in own])
        case Phrase(texts, field):
            return _phrase(f"{field}_forms", list(phrase_terms(texts, language)))
    return any_of(_near(node, language))


def _near(node: Near, language: str) -> Iterator[Query]:
    if any(text.endswith("*") for text in node.texts):
        field, terms = f"{node.field}_forms", phrase_terms(node.texts, language)
    else:
        field, terms = node.field, tuple(analyse(node.texts, language).stems)
    for order in set(permutations(terms)) if len(terms) <= MOST_REORDERED else [terms]:
        yield _phrase(field, list(order), node.reach)


def _phrase(field: str, terms: list[str], slop: int = 0) -> Query:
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
            sought = f" {' '.join(label_terms(typed))}" + " " * (not typed.endswith("*"))
            names = scope.collections.items()
            return among(
                "collection", (k for k, v in names if sought in f" {' '.join(label_terms(v))} ")
            )
    return _phrase(f"{leaf.field}_terms", list(phrase_terms(leaf.texts, "")))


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
