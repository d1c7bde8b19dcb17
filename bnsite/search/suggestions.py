"""Other queries to try. All come from stories that this search may see."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import OSA

from bnsite.search.analysis import analyse, plain_words
from bnsite.search.hits import Hit
from bnsite.search.results import Results

TOP_STORIES = 10
MOST_TERMS = 6
# Of the letters. A loose sound-alike is worth listing, but worth suggesting only if spelt alike.
LEAST_SHARED = 0.6


def did_you_mean(results: Results) -> str | None:
    """Suggest another query for one that found nothing.

    Each word that no story has is changed for its closest or commonest sound-alike.
    """
    if results.total:
        return None
    query = results.search.q
    hits = [*results.sound_alike[:1], *results.similar]
    pairs = Counter(pair for hit in hits for pair in hit.why.alike.items() if _spelt_alike(*pair))
    if results.sound_alike:
        pairs.update(dict.fromkeys(hits[0].why.alike.items(), len(hits)))
    for (typed, said), _ in pairs.most_common():
        pattern = rf"(?<![\w-]){re.escape(typed)}(?!\w)"
        if (
            re.search(pattern, query)
            and not Results(replace(results.search, q=typed), results.scope).total
        ):
            query = re.sub(pattern, said.replace("\\", "").replace('"', ""), query, count=1)
    return query if query != results.search.q else None


def _spelt_alike(typed: str, said: str) -> bool:
    one, other = ("".join(plain_words(text)) for text in (typed, said))
    return OSA.normalized_similarity(one, other) >= LEAST_SHARED


def related_terms(results: Results, hits: Sequence[Hit]) -> list[str]:
    """Return the names and keywords that the top stories share, each as it would be typed."""
    weights: dict[tuple[str, ...], float] = {}
    stories: Counter[tuple[str, ...]] = Counter()
    written: dict[tuple[str, ...], str] = {}
    # A term of a merely similar story would narrow the matches to none.
    hits = [hit for hit in hits if hit.match != "similar"] or hits
    for rank, hit in enumerate(hits[:TOP_STORIES]):
        language = hit.story.recording.language
        asked = set(analyse(results.search.q.split(), language).stems)
        names = [name for kind in hit.story.names.values() for name in kind]
        own = {tuple(analyse(t.split(), language).stems): t for t in (*hit.story.keywords, *names)}
        in_names = {stem for stems in own if len(stems) > 1 for stem in stems}
        for stems, term in own.items():
            if not asked.issuperset(stems) and not (len(stems) == 1 and stems[0] in in_names):
                weights[stems] = weights.get(stems, 0) + 1 / (rank + 5)
                stories[stems] += 1
                written.setdefault(stems, re.sub('["*]', "", term))
    shared = [stems for stems in weights if stories[stems] > 1] or list(weights)
    best = sorted(shared, key=weights.__getitem__, reverse=True)[:MOST_TERMS]
    return [
        term if term.isalnum() and not term.isupper() else f'"{term}"'
        for term in map(written.get, best)
        if term
    ]
