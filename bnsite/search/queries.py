"""A query's tree as a Tantivy query, which finds the exact and stemmed matches and no others."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial

from tantivy import Occur, Query

from bnsite.search.analysis import analyse
from bnsite.search.documents import SCHEMA
from bnsite.search.labels import label_query
from bnsite.search.patterns import pattern_of, separable, slots_in, word_runs
from bnsite.search.proximity import Finder
from bnsite.search.scope import Scope, all_of, any_of, filtered, unscored
from bnsite.search.syntax import (
    LABELS,
    All,
    Either,
    Leaf,
    Node,
    Not,
    Phrase,
    Prefix,
    Texts,
    Words,
    positive_leaves,
)

TITLE_BOOST, TOGETHER_BOOST = 0.5, 2.0
MOST_TOGETHER = 12
# Given some plain words, returns a query for what may stand in for them.
Widening = Callable[[Texts], Query]


class Matcher:
    """Makes the queries for a tree and its parts. They hold only within the tree's filters."""

    def __init__(self, tree: Node, scope: Scope, filters: Iterable[Query]) -> None:
        self._scope, self._finder = scope, Finder(scope)
        self._leaves: dict[Leaf, Query] = {}
        # Only the stories that these allow need be read.
        self._narrowing = list(filters)
        for part in tree.parts if isinstance(tree, All) else ():
            if isinstance(part, Words | Phrase | Prefix) and part.field in LABELS:
                self._narrowing.append(self.matching(part))

    def matching(self, tree: Node, widening: Widening | None = None) -> Query:
        """Raises QueryError."""
        match tree:
            case Not():
                return self.matching(All((tree,)))
            case All(parts):
                clauses = [
                    (Occur.MustNot, self.matching(part.part))
                    if isinstance(part, Not)
                    else (Occur.Must, self.matching(part, widening))
                    for part in dict.fromkeys(parts)
                ]
                if all(isinstance(part, Not) for part in parts):
                    clauses.append((Occur.Must, unscored(Query.all_query())))
                return Query.boolean_query(clauses)
            case Either(parts):
                return any_of(self.matching(part, widening) for part in dict.fromkeys(parts))
            case Words(texts, "text") if widening:
                return widening(texts)
        if tree not in self._leaves:
            self._leaves[tree] = self._leaf(tree)
        return self._leaves[tree]

    def _leaf(self, leaf: Leaf) -> Query:
        scope, field = self._scope, leaf.field
        if isinstance(leaf, Words | Phrase | Prefix) and field in LABELS:
            label = label_query(leaf, scope)
            return unscored(label) if label else self.matching(type(leaf)(leaf.texts))
        find = partial(self._finder.query, field=field, narrowing=self._narrowing)
        if not isinstance(leaf, Words):
            return in_each_language(scope, partial(pattern_of, leaf), find)
        # Word by word, since a story may have one in English and the next in Spanish.
        return all_of(
            in_each_language(
                scope,
                lambda code, part=part: tuple(word_runs(part, code)),  # type: ignore[misc]
                lambda runs: all_of(map(find, runs)),
            )
            for part in dict.fromkeys(separable(leaf.texts, scope.languages))
        )


def boosts(tree: Node, scope: Scope) -> Query:
    """Return a query that scores the words that stand side by side, or are in the headline."""
    return any_of(
        in_each_language(scope, partial(_stems, leaf), partial(_boosts, leaf))
        for leaf in dict.fromkeys(positive_leaves(tree))
    )


def in_each_language[Analysed: Hashable](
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


def _stems(leaf: Leaf, language: str) -> Texts:
    if isinstance(leaf, Words | Phrase):
        return tuple(analyse(leaf.texts, language).stems)
    return tuple(text for kind, text in slots_in(pattern_of(leaf, language)) if kind == "stem")


def _boosts(leaf: Leaf, stems: Texts) -> Query:
    in_title = any_of(Query.term_query(SCHEMA, "title", stem, "freq") for stem in set(stems))
    own = [Query.boost_query(in_title, TITLE_BOOST)]
    if isinstance(leaf, Words) and 1 < len(stems) <= MOST_TOGETHER:
        together = Query.phrase_query(SCHEMA, leaf.field, list(stems))
        own.append(Query.boost_query(together, TOGETHER_BOOST))
    return any_of(own)
