"""Fill a data folder with a generated archive: real sentences, invented names, random vectors."""

import json
import os
import random
import re
import sys
import zlib
from datetime import date, time, timedelta
from functools import cache

import django
import numpy as np

from benchmarks.common import rows, run
from transcription.runtime.cache import cache_root

STORIES_EACH, WORDS, PACE = 30, 300, 0.4
CHANNELS = ["One", "Two", "World", "Radio North", "Radio South", "News 24"]
SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in ("a", "e", "i", "o", "u", "an", "or", "el")]


@cache
def articles(data):
    texts = (row["text"] for row in rows(data / "text/en-bbc.jsonl.gz"))
    return [re.split(r"(?<=[.?!])\s+", text) for text in texts]


@cache
def invented_names(count=50_000):
    draw = random.Random(0)
    return [
        " ".join("".join(draw.choices(SYLLABLES, k=k)).title() for k in (2, 3))
        for _ in range(count)
    ]


def packed(texts):
    """As `pack_words` would, without making a hundred million words to be packed."""
    same = {
        "delay": round(1000 * PACE),
        "length": round(900 * PACE),
        "permille": 900,
        "origin": "recognised",
    }
    columns = {name: [value] * len(texts) for name, value in same.items()} | {"text": texts}
    columns["delay"][0] = 0
    return zlib.compress(json.dumps(columns, separators=(",", ":")).encode(), 3)


def prepared(data, size):
    """Set Django up on an archive of so many stories, which is built once. Returns its folder."""

    def fill():
        build(data, size)
        mark_as_built()

    return open_archive(f"archive-{size}", fill)


def open_archive(name, fill):
    folder = cache_root() / "benchmarks" / name
    os.environ.update(BNSITE_DATA=str(folder / "data"), DJANGO_SETTINGS_MODULE="bnsite.settings")
    django.setup()
    from bnsite.archive.models import Collection
    from bnsite.search import index
    from bnsite.upkeep.schema import migrate

    migrate()
    if not Collection.objects.exists():
        fill()
        done = run(sys.executable, "-m", "bnsite", "reindex")
        print(f"{index.searcher().num_docs:,} stories, indexed in {done.seconds:.0f} s")
    return folder


def cookie_of(name, **rights):
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client()
    client.force_login(User.objects.get_or_create(username=name, **rights)[0])
    return client.cookies.output(attrs=[], header="", sep=";").strip()


def build(data, size):
    """Each story mixes two articles and names three people, some far more often than others."""
    from django.db import transaction
    from django.utils import timezone

    from bnsite.archive import models
    from bnsite.archive.models import Collection, Recording, Segmentation, Story, Transcript
    from bnsite.ingest.models import Upload
    from bnsite.jobs.models import Job
    from bnsite.search.models import Embedding
    from segmentation.embeddings import WIDTH
    from segmentation.topics.general import TOPICS

    draw, noise = random.Random(1), np.random.default_rng(1)
    sources, names = articles(data), invented_names()
    collections = [
        Collection.objects.create(name=name, language="en", audience=audience)
        for name, audience in (("News", "everyone"), ("Radio", "everyone"), ("Legal", "admins"))
    ]
    count = size // STORIES_EACH
    for number in range(count):
        words, stories = [], []
        # The last is six hours long, and the one before it ten minutes.
        for _ in range({count - 1: 6 * STORIES_EACH, count - 2: 5}.get(number, STORIES_EACH)):
            people = [names[int(len(names) ** draw.random()) - 1] for _ in range(3)]
            pool = draw.choice(sources) + draw.choice(sources)
            sentences = draw.sample(pool, len(pool))
            for person in people:
                sentences.insert(draw.randrange(1, 6), f"{person} said.")
            texts, first = " ".join(sentences).split()[:WORDS], len(words)
            words += texts
            stories.append(
                Story(
                    title=" ".join(texts[:12]),
                    start=round(first * PACE, 3),
                    end=round((len(words) - 0.1) * PACE, 3),
                    topic=draw.choice(list(TOPICS)),
                    kind="advert" if draw.random() < 0.05 else "story",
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
                duration=len(words) * PACE,
                channel=draw.choice(CHANNELS),
                programme=f"Programme {draw.randrange(40)}",
                date=date(2016, 1, 1) + timedelta(number * 3650 // count),
                time=time(draw.randrange(24)),
                zone="UTC",
                language="en",
                published=timezone.now(),
            )
            recording.transcript = Transcript.objects.create(
                recording=recording, words=packed(words), language="en", settings={}
            )
            recording.save()
            boundaries = [(story.start, 0.9) for story in stories]
            Segmentation.objects.create(transcript=recording.transcript, boundaries=boundaries)
            turns = [(n * 30, n * 30 + 30, n % 8 + 1) for n in range(int(recording.duration // 30))]
            stretches = [(a, b, "speech", draw.choice(["clean", "music"])) for a, b, _ in turns]
            models.AudioLabels.objects.create(recording=recording, turns=turns, stretches=stretches)
            models.Speaker.objects.bulk_create(
                models.Speaker(
                    recording=recording,
                    number=n,
                    voiceprint=bytes(512),
                    is_confirmed=n == 1,
                    name=draw.choice(names[:300]) * (n < 3),
                )
                for n in range(1, 9)
            )
            about = {"collection": recording.collection, "recording": recording}
            Job.objects.create(kind="transcribe", state="done", priority=1, **about)
            Upload.objects.create(name=recording.title, size=1, state="added", **about)
            for story in stories:
                story.recording = recording
            Embedding.objects.bulk_create(
                Embedding(story.pk, vector.astype(np.float16).tobytes())
                for story, vector in zip(Story.objects.bulk_create(stories), vectors, strict=True)
            )


def mark_as_built():
    """The made-up names and vectors stand for real ones, so no job may replace them."""
    from bnsite.archive.models import Collection, Derivation
    from bnsite.workflows.derived import PRODUCTS

    for collection in Collection.objects.all():
        for product in PRODUCTS:
            basis = product.basis(collection)
            Derivation.objects.bulk_create(
                Derivation(recording_id=pk, kind=product.kind, revision=0, basis=basis)
                for pk in collection.recordings.values_list("pk", flat=True)
            )
