"""The job that turns a collection's domain text into articles that stories can be linked to."""

import heapq
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice

from bnsite.archive.packing import pack_vector
from bnsite.articles.models import UNREAD, Article
from bnsite.core.storage import local_copy
from bnsite.jobs.attempt import Attempt
from bnsite.jobs.models import Job
from bnsite.language_models.models import Text
from segmentation.embeddings import PASSAGE, embed_stories, family_of
from transcription.errors import TextError
from transcription.lm.articles import Article as Written
from transcription.lm.articles import read_articles

# Of one file. The newest are taken.
MOST_ARTICLES = 20_000
LONGEST = 20_000
FEWEST_WORDS, TITLE_WORDS = 20, 12
AT_ONCE = 128
_MARKUP = re.compile(
    r"</?(?:p|br|a|b|i|em|strong|div|span|h\d|ul|li|img)\b[^<>]{0,500}>|[\0\ud800-\udfff]"
)


def read_texts(attempt: Attempt) -> None:
    assert attempt.job.collection
    for text in attempt.job.collection.texts.filter(UNREAD):
        # Training reports a file that cannot be read.
        with suppress(TextError):
            for share in _read(text):
                attempt.report("Reading the articles", share)
                attempt.note_progress()
                if share < 1:
                    attempt.lower_to(Job.Priority.BACKFILL)
                    attempt.make_way()
        Text.objects.filter(pk=text.pk).update(are_articles_read=True)
    attempt.finish()


def _read(text: Text) -> Iterator[float]:
    """Add the articles that are not in yet. After each batch, yield the share that is done."""
    dates = dict(text.articles.values_list("number", "date"))
    done = set(dates)
    with local_copy(text.file) as path:
        every = (_article(text, n, one) for n, one in enumerate(read_articles(path, text.name)))
        usable = (one for one in every if len(one.text.split(maxsplit=FEWEST_WORDS)) > FEWEST_WORDS)
        newest = heapq.nlargest(
            MOST_ARTICLES, usable, lambda one: (one.date or date.min, one.number)
        )
    # An earlier version made up the day of a date that had none.
    for one in newest:
        if dates.get(one.number, one.date) != one.date:
            text.articles.filter(number=one.number).update(date=one.date)
    waiting = (one for one in newest if one.number not in done)
    while batch := list(islice(waiting, AT_ONCE)):
        # News says what happened first.
        leads = [f"{one.title} {one.text}".split()[:PASSAGE] for one in batch]
        for one, vector in zip(batch, embed_stories(leads, family_of(text.language)), strict=True):
            one.vector = pack_vector(vector)
        Article.objects.bulk_create(batch, ignore_conflicts=True)
        done.update(one.number for one in batch)
        yield len(done) / len(newest)


def _article(source: Text, number: int, written: Written) -> Article:
    title, text = (
        _MARKUP.sub(" ", part[:LONGEST]).strip()
        for part in (written.title, written.text.removeprefix(written.title))
    )
    title = title or " ".join(text.split(maxsplit=TITLE_WORDS)[:TITLE_WORDS]) + "…"
    return Article(source=source, number=number, title=title[:255], date=written.day, text=text)
