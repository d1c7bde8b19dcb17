"""Stories that do not match a query, but resemble it in their words, sounds or meaning."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np
from tantivy import Query

from bnsite.search import index
from bnsite.search.analysis import Analysis, analyse
from bnsite.search.documents import GRAM, SCHEMA, Content
from bnsite.search.nearest import Similarities
from bnsite.search.passages import passage_scores
from bnsite.search.queries import in_each_language
from bnsite.search.query_vectors import query_vector
from bnsite.search.scope import Scope, among, any_of, filtered
from segmentation.embeddings import family_of

# Of BM25 over words and over runs of phones, each as a share of the best, and of the cosine.
# docs/benchmarks.md says what they were fitted on.
WORD_WEIGHT, SOUND_WEIGHT, COSINE_WEIGHT = 3.0, 4.4, 11.5
# The best by those are ranked again, by these: the same three, then their best passage by words and
# by runs of phones.
RERANKED, RERANKING_WEIGHTS = 30, np.array([0.4, 1.7, 12.7, 2.5, 2.5])
# In words. A shorter query is a name or a subject, which no one passage answers.
SHORTEST_RERANKED = 3
# In words and in phones.
WORD_REACH, SOUND_REACH = 25, 100
# Of a story's words. A longer one is a whole programme, and would take long.
MOST_READ = 3000
# What an alternative word or a near spelling counts for, against the word itself.
ALTERNATIVE_WEIGHT = 0.6
# A word that fewer stories than this have may be a misspelling, in the query or in them.
RARE_SHARE, RARE_COUNT = 0.002, 5
MOST_RESPELT = 3
# Runs of phones that more stories than this have take long to score, and tell little.
COMMON_SHARE, COMMON_COUNT = 0.15, 5000
MOST_GRAMS = 120


@dataclass(frozen=True)
class Candidate:
    content: Content
    # None until the story has a vector.
    cosine: float | None


def candidates(texts: list[str], allowed: Query, scope: Scope, limit: int) -> list[Candidate]:
    """Return the allowed stories that most resemble these words, the best first."""
    by_words = in_each_language(scope, str, lambda code: any_of(_words(texts, code, scope)))
    by_sounds = in_each_language(scope, str, lambda code: any_of(_sounds(texts, code, scope)))
    families = (f for f in set(map(family_of, scope.languages)) if index.vectors(f))
    vectors = {family: query_vector(" ".join(texts), family) for family in families}
    similarities = Similarities({family: own for family, own in vectors.items() if own is not None})

    is_reranked = len(texts) >= SHORTEST_RERANKED
    depth = max(limit, RERANKED) if is_reranked else limit
    found = set(similarities.nearest(scope, allowed, depth))
    for query in (by_words, by_sounds):
        found.update(scope.best(filtered(query, allowed), depth))
    pool, cosines = sorted(found), similarities.of(found)
    usual = sum(cosines.values()) / max(len(cosines), 1)
    scores = np.column_stack(
        [
            _shares(by_words, pool, scope),
            _shares(by_sounds, pool, scope),
            [cosines.get(story, usual) for story in pool],
        ]
    )
    best = np.argsort(-scores @ [WORD_WEIGHT, SOUND_WEIGHT, COSINE_WEIGHT], kind="stable")[:depth]
    contents = scope.contents([pool[n] for n in best])
    order = list(range(len(best)))
    if is_reranked and contents:
        passages = _passage_scores(texts, contents[:RERANKED])
        totals = np.column_stack([scores[best[:RERANKED]], *passages]) @ RERANKING_WEIGHTS
        order[:RERANKED] = np.argsort(-totals, kind="stable").tolist()
    return [Candidate(contents[n], cosines.get(contents[n].story)) for n in order[:limit]]


def _shares(query: Query, pool: list[int], scope: Scope) -> list[float]:
    """Return each story's score as a share of the best."""
    found = scope.best(filtered(query, among("story", pool)), len(pool))
    best = max((score for score, _ in found.values()), default=1)
    return [found[story][0] / best if story in found else 0 for story in pool]


def _passage_scores(texts: list[str], stories: list[Content]) -> tuple[np.ndarray, np.ndarray]:
    asked = [analyse(texts, code) for code in dict.fromkeys(s.language for s in stories)]
    said = [story.analysis for story in stories]
    stems, grams = (s for own in asked for s in own.stems), (g for a in asked for g in _grams(a))
    return (
        passage_scores(stems, [own.stems[:MOST_READ] for own in said], WORD_REACH),
        passage_scores(grams, list(map(_grams, said)), SOUND_REACH),
    )


def _grams(words: Analysis) -> list[str]:
    phones = "".join(words.sounds[:MOST_READ])
    return [phones[at : at + GRAM] for at in range(len(phones) - GRAM + 1)]


def _words(texts: list[str], language: str, scope: Scope) -> Iterator[Query]:
    analysis, size = analyse(texts, language), scope.searcher.num_docs
    rare = []
    for stem, form in dict(zip(analysis.stems, analysis.forms, strict=True)).items():
        yield Query.term_query(SCHEMA, "text", stem, "freq")
        if scope.searcher.doc_freq("alternatives", stem):
            yield Query.boost_query(
                Query.term_query(SCHEMA, "alternatives", stem, "freq"), ALTERNATIVE_WEIGHT
            )
        count = scope.searcher.doc_freq("text", stem)
        if count <= max(RARE_SHARE * size, RARE_COUNT) and 5 <= len(form) <= 30 and form.isalpha():
            rare.append((count, form))
    for _, form in sorted(rare)[:MOST_RESPELT]:
        alike = Query.fuzzy_term_query(SCHEMA, "text_forms", form, 1 if len(form) < 8 else 2)
        yield Query.const_score_query(alike, ALTERNATIVE_WEIGHT * log(1 + size / RARE_COUNT))


def _sounds(texts: list[str], language: str, scope: Scope) -> Iterator[Query]:
    grams = set(_grams(analyse(texts, language)))
    counts = sorted((scope.searcher.doc_freq("sounds", gram), gram) for gram in grams)
    most = max(COMMON_SHARE * scope.searcher.num_docs, COMMON_COUNT)
    for gram in [gram for count, gram in counts if 0 < count <= most][:MOST_GRAMS]:
        yield Query.term_query(SCHEMA, "sounds", gram, "freq")
