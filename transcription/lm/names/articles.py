"""The articles of a domain text as sources of names."""

from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.lm.model import LanguageModel
from transcription.lm.names.gathering import Source, source_of
from transcription.words import untimed

# The date that marks a text which is partly a machine's, so that its names are not taken on trust.
PARTLY_RECOGNISED = date.min
# A passage is looked up this many words at a time, since it may hold several stories.
STORY_WORDS = 150
NEAREST_IN_DATE = 20
# News names its people early.
LEAD_WORDS = 2000


def articles_near(
    model: LanguageModel, heard: Sequence[str], day: date | None, language: Language
) -> Iterator[Source]:
    """Yield the articles that are nearest to a passage in subject, and those nearest in date."""
    if not model.facts.get("has_capitals"):
        return
    corpus, words = model.corpus, bare_words(" ".join(heard))
    numbers = {
        number
        for first in range(0, len(words), STORY_WORDS)
        for number in model.related.nearest(words[first : first + STORY_WORDS])
    }
    if day:
        apart = np.abs(corpus.days - day.toordinal())
        numbers.update(np.argsort(apart, kind="stable")[:NEAREST_IN_DATE].tolist())
    for number in sorted(numbers):
        written = date.fromordinal(corpus.days[number]) if corpus.days[number] else None
        if written != PARTLY_RECOGNISED:
            forms = corpus.stream[corpus.articles[number] : corpus.articles[number + 1]]
            text = " ".join(corpus.forms[form] for form in forms[:LEAD_WORDS])
            yield source_of(untimed(text), language, written)
