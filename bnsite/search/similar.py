"""Stories that do not match a query, but resemble it in their words, sounds or meaning."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log

from tantivy import DocAddress, Query

from bnsite.search import index
from bnsite.search.analysis import analyse
from bnsite.search.documents import GRAMS, SCHEMA
from bnsite.search.nearest import Similarities
from bnsite.search.queries import in_each_language
from bnsite.search.query_vectors import query_vector
from bnsite.search.scope import Scope, among, any_of, filtered
from segmentation.embeddings import family_of

# Of BM25 over words and over runs of phones, each as a share of the best, and of the cosine.
# docs/benchmarks.md says what they were fitted on.
WORD_WEIGHT, SOUND_WEIGHT, COSINE_WEIGHT = 3.0, 4.4, 11.5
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
    story: int
    address: DocAddress
    # None until the story has a vector.
    cosine: float | None


def candidates(texts: list[str], allowed: Query, scope: Scope, limit: int) -> list[Candidate]:
    """Return the allowed stories that most resemble these words, the best first."""
    by_words = in_each_language(scope, str, lambda code: any_of(_words(texts, code, scope)))
    by_sounds = in_each_language(scope, str, lambda code: any_of(_sounds(texts, code, scope)))
    families = (f for f in set(map(family_of, scope.languages)) if index.vectors(f))
    vectors = {family: query_vector(" ".join(texts), family) for family in families}
    similarities = Similarities({family: own for family, own in vectors.items() if own is not None})

    pool = set(similarities.nearest(scope, allowed, limit))
    for query in (by_words, by_sounds):
        pool.update(scope.best(filtered(query, allowed), limit))
    in_pool, cosines = among("story", pool), similarities.of(pool)
    usual = sum(cosines.values()) / max(len(cosines), 1)
    scores = {story: COSINE_WEIGHT * cosines.get(story, usual) for story in pool}
    for weight, query in ((WORD_WEIGHT, by_words), (SOUND_WEIGHT, by_sounds)):
        found = scope.best(filtered(query, in_pool), len(pool))
        best = max((score for score, _ in found.values()), default=1)
        for story, (score, _) in found.items():
            scores[story] += weight * score / best
    addresses = {story: address for story, (_, address) in scope.best(in_pool, len(pool)).items()}
    order = sorted(pool, key=lambda story: (-scores[story], story))[:limit]
    return [Candidate(story, addresses[story], cosines.get(story)) for story in order]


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
    grams = set(GRAMS.analyze("".join(analyse(texts, language).sounds)))
    counts = sorted((scope.searcher.doc_freq("sounds", gram), gram) for gram in grams)
    most = max(COMMON_SHARE * scope.searcher.num_docs, COMMON_COUNT)
    for gram in [gram for count, gram in counts if 0 < count <= most][:MOST_GRAMS]:
        yield Query.term_query(SCHEMA, "sounds", gram, "freq")
