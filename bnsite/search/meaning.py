"""Vectors of stories, which a worker makes, and of queries, which the web process makes."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np
from django.db import transaction

from bnsite.archive.models import Collection, Recording, Story
from bnsite.archive.packing import pack_vector
from bnsite.search.models import Meaning, log_changes
from segmentation.embeddings import EMBEDDERS, embed, embed_stories, family_of
from transcription.errors import ModelError
from transcription.runtime.cache import built_once, cache_path

log = logging.getLogger(__name__)

STORIES_AT_ONCE = 256
_one_query_at_a_time = threading.Lock()


def embed_new_stories(collection: Collection) -> Iterator[tuple[int, int]]:
    """The newest first. After each batch, yield how many are done and how many there were."""
    waiting = Story.objects.filter(
        recording__collection=collection, recording__removed=None, meaning=None
    )
    total, done, before = waiting.count(), 0, 2**62
    while ids := dict(
        waiting.filter(pk__lt=before)
        .order_by("-pk")
        .values_list("pk", "recording")[:STORIES_AT_ONCE]
    ):
        recordings = Recording.objects.filter(pk__in=ids.values()).select_related("transcript")
        families: dict[str, dict[int, list[str]]] = {}
        for recording in recordings.prefetch_related("stories", "corrections"):
            for story, words in recording.stories_with_words():
                if story.pk in ids and words:
                    title = story.title.split() if story.is_renamed else []
                    own = families.setdefault(family_of(recording.language), {})
                    own[story.pk] = title + [word.text for word in words]
        vectors = {
            pk: pack_vector(vector)
            for family, stories in families.items()
            for pk, vector in zip(
                stories, embed_stories(list(stories.values()), family), strict=True
            )
        }
        with transaction.atomic():
            remaining = Story.objects.select_for_update().filter(pk__in=vectors).order_by("pk")
            meanings = [
                Meaning(story_id=pk, vector=vectors[pk])
                for pk in remaining.values_list("pk", flat=True)
            ]
            Meaning.objects.bulk_create(meanings, ignore_conflicts=True)
            log_changes(set(ids.values()))
        done, before = done + len(ids), min(ids)
        yield done, max(total, done)


def query_vector(text: str, family: str) -> np.ndarray | None:
    """None if the model cannot be had here. Search then goes by words and sounds."""
    with _one_query_at_a_time:
        return embed([text], family, gpu=False)[0] if _is_ready(family) else None


@cache
def _is_ready(family: str) -> bool:
    def compile_apart(draft: Path) -> None:
        # Compiling imports torch, which the web process must not hold for ever.
        script = f"from segmentation.embeddings import embed; embed(['a'], {family!r}, gpu=False)"
        done = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
        if done.returncode:
            raise ModelError(done.stderr.strip().rpartition("\n")[2])

    try:
        built_once(
            cache_path("models", "ready", EMBEDDERS[family], version("openvino")), compile_apart
        )
    except ModelError as error:
        log.warning("Search cannot go by meaning until the site is restarted. %s", error)
        return False
    return True
