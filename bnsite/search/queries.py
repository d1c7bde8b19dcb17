"""What was typed in the search box, as a Tantivy query."""

import re
from collections.abc import Sequence

from tantivy import Occur, Query

from bnsite.search.analysis import terms
from bnsite.search.index import SCHEMA

LONGEST_QUERY = 500
TITLE_BOOST, PHRASE_BOOST = 0.5, 2.0
Phrase = tuple[str, ...]


def phrases_in(typed: str, language: str) -> list[Phrase]:
    """One for each word, or for each run of words in quotation marks."""
    parts = re.findall(r'"[^"]*"|[^\s"]+', re.sub("[“”„«»]", '"', typed))
    return [phrase for part in parts if (phrase := terms(part, language))]


def build_query(
    typed: str, languages: Sequence[str], collection: int | None, occur: Occur
) -> Query:
    """`occur` says whether a story needs every phrase (Must) or any (Should)."""
    query = Query.boolean_query(
        [(Occur.Should, _in_language(typed, language, occur)) for language in languages]
    )
    return query if collection is None else _where(query, "collection", collection)


def _in_language(typed: str, language: str, occur: Occur) -> Query:
    phrases = phrases_in(typed, language)
    clauses = [(Occur.Must, Query.boolean_query([(occur, _anywhere(p)) for p in phrases]))]
    if len(phrases) > 1:
        together = _phrase("text", sum(phrases, ()))
        clauses.append((Occur.Should, Query.boost_query(together, PHRASE_BOOST)))
    return _where(Query.boolean_query(clauses), "language", language)


def _anywhere(phrase: Phrase) -> Query:
    in_title = Query.boost_query(_phrase("title", phrase), TITLE_BOOST)
    return Query.boolean_query([(Occur.Should, _phrase("text", phrase)), (Occur.Should, in_title)])


def _phrase(field: str, phrase: Phrase) -> Query:
    if len(phrase) == 1:
        return Query.term_query(SCHEMA, field, phrase[0])
    return Query.phrase_query(SCHEMA, field, list(phrase))


def _where(query: Query, field: str, value: str | int) -> Query:
    only = Query.const_score_query(Query.term_query(SCHEMA, field, value, "basic"), 0)
    return Query.boolean_query([(Occur.Must, query), (Occur.Must, only)])
