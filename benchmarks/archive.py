"""Fill a data folder with a generated archive: real sentences, invented names, random vectors."""

import random
import re
from datetime import date, time, timedelta

import numpy as np

from benchmarks.common import rows

STORIES_EACH, WORDS, PACE = 30, 300, 0.4
CHANNELS = ["One", "Two", "World", "Radio North", "Radio South", "News 24"]
SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in ("a", "e", "i", "o", "u", "an", "or", "el")]


def articles(data):
    texts = (row["text"] for row in rows(data / "text/en-bbc.jsonl.gz"))
    return [re.split(r"(?<=[.?!])\s+", text) for text in texts]


def invented_names(count=50_000):
    draw = random.Random(0)
    return [
        " ".join("".join(draw.choices(SYLLABLES, k=k)).title() for k in (2, 3))
        for _ in range(count)
    ]


def build(data, size):
    """Each story mixes two articles and names three people, some far more often than others."""
    from django.db import transaction
    from django.utils import timezone

    from bnsite.archive.models import Collection, Recording, Segmentation, Story, Transcript
    from bnsite.archive.packing import pack_words
    from bnsite.search.models import Meaning
    from segmentation.embeddings import WIDTH
    from transcription.words import Word

    draw, noise = random.Random(1), np.random.default_rng(1)
    sources, names = articles(data), invented_names()
    collections = [
        Collection.objects.create(name=name, language="en", audience=audience)
        for name, audience in (("News", "everyone"), ("Radio", "everyone"), ("Legal", "admins"))
    ]
    count = -(-size // STORIES_EACH)
    for number in range(count):
        words, stories = [], []
        for _ in range(STORIES_EACH):
            people = [names[int(len(names) ** draw.random()) - 1] for _ in range(3)]
            pool = draw.choice(sources) + draw.choice(sources)
            sentences = draw.sample(pool, len(pool))
            for person in people:
                sentences.insert(draw.randrange(1, 6), f"{person} said.")
            texts, first = " ".join(sentences).split()[:WORDS], len(words)
            words += [Word(t, n * PACE, (n + 0.9) * PACE, 0.9) for n, t in enumerate(texts, first)]
            stories.append(
                Story(
                    title=" ".join(texts[:12]),
                    start=round(words[first].start, 3),
                    end=round(words[-1].end, 3),
                    confidence=0.9,
                    names={"people": people},
                    keywords=[t.lower() for t in texts if len(t) > 8 and t.isalpha()][:6],
                )
            )
        vectors = noise.standard_normal((len(stories), WIDTH)) / WIDTH**0.5
        with transaction.atomic():
            recording = Recording.objects.create(
                collection=collections[number % 3],
                title=f"Bulletin {number}",
                original="absent.mp3",
                media_type="audio/mpeg",
                duration=words[-1].end,
                channel=draw.choice(CHANNELS),
                programme=f"Programme {draw.randrange(40)}",
                date=date(2016, 1, 1) + timedelta(number * 3650 // count),
                time=time(draw.randrange(24)),
                zone="UTC",
                language="en",
                published=timezone.now(),
            )
            recording.transcript = Transcript.objects.create(
                recording=recording, words=pack_words(words), language="en", settings={}
            )
            recording.save()
            openings = [(story.start, 0.9) for story in stories]
            Segmentation.objects.create(
                transcript=recording.transcript, openings=openings, mentions=[]
            )
            for story in stories:
                story.recording = recording
            Meaning.objects.bulk_create(
                Meaning(story.pk, vector.astype(np.float16).tobytes())
                for story, vector in zip(Story.objects.bulk_create(stories), vectors, strict=True)
            )
