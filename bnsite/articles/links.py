"""Articles and stories about the same event: near in meaning and, where both have one, in date."""

from datetime import date, timedelta
from functools import lru_cache

import numpy as np
from django.db.models import Count, Max, QuerySet
from tantivy import Query

from bnsite.accounts.roles import Person
from bnsite.archive.models import Collection, Story
from bnsite.archive.packing import unpack_vectors
from bnsite.articles.models import Article
from bnsite.language_models.models import Text
from bnsite.search.related import MOST_RELATED, stories_near, vector_of
from bnsite.search.scope import Scope, any_of, between, without
from segmentation.embeddings import SAME_EVENT, family_of

DAYS = 14


def articles_for(user: Person) -> QuerySet[Article]:
    return Article.objects.filter(source__in=_texts_for(user))


def articles_about(story: Story, user: Person) -> list[Article]:
    if not story.is_news or (vector := vector_of(story)) is None:
        return []
    texts = (
        _texts_for(user)
        .annotate(count=Count("articles"), last=Max("articles__pk"), dated=Count("articles__date"))
        .filter(count__gt=0)
    )
    day, cosines = story.recording.date, dict[int, float]()
    for pk, code, *version in texts.values_list("pk", "language", "count", "last", "dated"):
        if family_of(code) == family_of(story.recording.language):
            ids, days, vectors = _table(pk, *version)
            own = vectors @ vector
            is_near = (own >= SAME_EVENT) & (
                (days == 0) | (np.abs(days - day.toordinal()) <= DAYS) if day else True
            )
            cosines.update(zip(ids[is_near].tolist(), own[is_near].tolist(), strict=True))
    best = sorted(cosines, key=cosines.__getitem__, reverse=True)[:MOST_RELATED]
    found = Article.objects.select_related("source").in_bulk(best)
    return [found[pk] for pk in best if pk in found]


def stories_about(article: Article, user: Person) -> list[Story]:
    allowed = Query.all_query()
    if day := article.date:
        reach = timedelta(DAYS)
        near = between(max(day, date.min + reach) - reach, min(day, date.max - reach) + reach)
        allowed = any_of([near, without(allowed, between(None, None))])
    (vector,) = unpack_vectors([article.vector])
    return stories_near(vector, article.source.language, Scope(user), allowed)


def _texts_for(user: Person) -> QuerySet[Text]:
    return Text.objects.filter(collection__in=Collection.objects.visible_to(user))


@lru_cache(256)
def _table(
    text: int, size: int, last: int, dated: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The articles' ids, days (zero if unknown) and vectors. The other arguments tell a change."""
    rows = list(Article.objects.filter(source=text).values_list("pk", "date", "vector"))
    return (
        np.array([pk for pk, _, _ in rows]),
        np.array([day.toordinal() if day else 0 for _, day, _ in rows]),
        unpack_vectors(vector for *_, vector in rows),
    )
