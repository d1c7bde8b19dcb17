"""The Tantivy index, and the vectors beside it. Both can always be rebuilt from the database."""

from collections import defaultdict
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import tantivy
from django.conf import settings
from django.db.models import Max, QuerySet
from filelock import FileLock, Timeout

from bnsite.archive.models import LoggedChange, Recording
from bnsite.search.documents import GRAMS, SCHEMA, documents
from bnsite.search.models import Embedding
from bnsite.search.vectors import StoryVector, Vectors
from segmentation.embeddings import EMBEDDERS, family_of

# Raise when the schema or the analysis changes. The new folder is then built afresh.
VERSION = 5
WRITER_BYTES = 256_000_000
BATCH = 200


def searcher() -> tantivy.Searcher:
    index = _open(folder())
    index.reload()
    return index.searcher()


def vectors(family: str) -> Vectors:
    return Vectors(folder(), family)


def catch_up(patience: float = -1) -> None:
    """Apply the log. Give up after `patience` seconds if another thread or process is doing so."""
    newest = LoggedChange.objects.aggregate(newest=Max("pk"))["newest"] or 0
    if _position() == newest:
        return
    try:
        with writer_lock().acquire(patience):
            _apply(newest)
    except Timeout:
        pass


def rebuild() -> None:
    with writer_lock():
        (folder() / "position").unlink(missing_ok=True)
    catch_up()


def folder() -> Path:
    path = Path(settings.INDEX_ROOT) / f"v{VERSION}"
    path.mkdir(parents=True, exist_ok=True)
    return path


def writer_lock() -> FileLock:
    return FileLock(folder() / "writer.lock")


def _apply(newest: int) -> None:
    position, recordings = _position(), Recording.objects.exclude(transcript=None)
    # The log has been pruned past the position, or the database was put back from a backup.
    if not position or not LoggedChange.objects.filter(pk=position).exists():
        changed = None
    elif position >= newest:
        return
    else:
        log = LoggedChange.objects.filter(pk__gt=position, pk__lte=newest).values_list("recording")
        changed, recordings = {pk for (pk,) in log}, recordings.filter(pk__in=log)
    _replace_documents(changed, recordings)
    _replace_vectors(changed, recordings)
    # Last: if this is never reached, the same changes are harmlessly applied again.
    draft = folder() / "position.draft"
    draft.write_text(str(newest))
    draft.replace(folder() / "position")


def _replace_documents(changed: set[int] | None, recordings: QuerySet[Recording]) -> None:
    writer = _open(folder()).writer(WRITER_BYTES, num_threads=1)
    try:
        if changed is None:
            writer.delete_all_documents()
        else:
            gone = tantivy.Query.term_set_query(SCHEMA, "recording", list(changed))
            writer.delete_documents_by_query(gone)
        whole = recordings.select_related("transcript__segmentation", "audio_labels").order_by("pk")
        for recording in whole.prefetch_related("stories", "corrections", "speakers").iterator(
            BATCH
        ):
            for document in documents(recording):
                writer.add_document(document)
            del recording.words
        writer.commit()
    finally:
        writer.wait_merging_threads()


def _replace_vectors(changed: set[int] | None, recordings: QuerySet[Recording]) -> None:
    for family in EMBEDDERS:
        vectors(family).remove(changed)
    embeddings = Embedding.objects.filter(story__recording__in=recordings).values_list(
        "story", "story__recording", "vector", "story__recording__language"
    )
    rows = embeddings.iterator()
    while batch := list(islice(rows, 10_000)):
        by_family: dict[str, list[StoryVector]] = defaultdict(list)
        for story, recording, packed, language in batch:
            vector = np.frombuffer(packed, np.float16)
            by_family[family_of(language)].append(StoryVector(story, recording, vector))
        for family, story_vectors in by_family.items():
            vectors(family).add(story_vectors)
    for family in EMBEDDERS:
        vectors(family).flush()


def _position() -> int | None:
    path = folder() / "position"
    return int(path.read_text()) if path.exists() else None


@cache
def _open(path: Path) -> tantivy.Index:
    with FileLock(path / "open.lock"):
        index = tantivy.Index(SCHEMA, str(path))
    index.register_tokenizer("grams", GRAMS)
    index.config_reader("manual")
    return index
