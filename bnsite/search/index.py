"""The Tantivy index, and the vectors beside it. Both can always be rebuilt from the database."""

import logging
from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import tantivy
from django.conf import settings
from django.db.models import Max, QuerySet
from filelock import FileLock, Timeout

from bnsite.archive.models import LoggedChange, Recording, Story
from bnsite.search import index_files as files
from bnsite.search.documents import SCHEMA, TOKENIZERS, documents
from bnsite.search.models import Embedding
from bnsite.search.vectors import StoryVector, Vectors
from segmentation.embeddings import EMBEDDERS, family_of

logger = logging.getLogger(__name__)

# Raise when the schema or the analysis changes. The new folder is then built afresh.
VERSION = 7
WRITER_BYTES = 256_000_000
BATCH = 200
# Stories. New changes wait for one such step, which takes about a second.
SCRUBBED_AT_ONCE = 500


def searcher() -> tantivy.Searcher:
    """Return the index as it is now. One that is damaged is built again first."""
    if not files.is_cut_short(folder()):
        with suppress(ValueError):
            return _reloaded()
    with writer_lock():
        _apply()
    return _reloaded()


def vectors(family: str) -> Vectors:
    return Vectors(folder(), family)


def catch_up(patience: float = -1) -> None:
    """Apply the log. Give up after `patience` seconds if another thread or process is doing so."""
    if files.read_state(folder()).position != _newest() or files.is_cut_short(folder()):
        with suppress(Timeout), writer_lock().acquire(patience):
            _apply()


def scrub(patience: float = -1) -> bool:
    """Catch up, and take one step in ridding the files of what was purged. Return if more remain.

    Tantivy only marks a document as deleted, and its words stay for as long as its segment does.
    So every story is written again, a few at a time, until the old segments are empty and go.
    """
    catch_up(patience)
    if is_scrubbing():
        with suppress(Timeout), writer_lock().acquire(patience):
            _apply()
            _write_next_stories_again()
    return is_scrubbing()


def is_scrubbing() -> bool:
    return files.read_state(folder()).scrubbed_to is not None


def is_built() -> bool:
    return files.read_state(folder()).position is not None


def rebuild() -> None:
    with writer_lock():
        _apply(afresh=True)


def folder() -> Path:
    path = Path(settings.INDEX_ROOT) / f"v{VERSION}"
    path.mkdir(parents=True, exist_ok=True)
    return path


def writer_lock() -> FileLock:
    return FileLock(folder() / "writer.lock")


def _apply(afresh: bool = False) -> None:
    """Mend the index and apply the log. The caller holds the writer's lock."""
    if _is_damaged():
        logger.warning("The search index is damaged, and is being built again.")
        files.clear(folder())
    state, newest, recordings = files.read_state(folder()), _newest(), _indexed()
    if state.position == newest and not afresh:
        return
    # The log has been pruned past the position, or the database was put back from a backup.
    if afresh or not LoggedChange.objects.filter(pk=state.position or 0).exists():
        changed = scrubbed_to = None
        files.forget_position(folder())
        files.remove_other_versions(folder())
    else:
        log = LoggedChange.objects.filter(pk__gt=state.position, pk__lte=newest)
        ids = log.values_list("recording", flat=True)
        changed, recordings = set(ids), recordings.filter(pk__in=ids)
        is_purge = Recording.everything.filter(pk__in=ids).count() < len(changed)
        scrubbed_to = 0 if is_purge else state.scrubbed_to
    _replace_documents(changed, recordings)
    _replace_vectors(changed, recordings)
    # Last: if this is never reached, the same changes are harmlessly applied again.
    files.save_state(folder(), newest, scrubbed_to)


def _write_next_stories_again() -> None:
    state = files.read_state(folder())
    if state.scrubbed_to is None:
        return
    stories = Story.objects.filter(recording__gt=state.scrubbed_to).order_by("recording_id")
    last = next(iter(stories.values_list("recording", flat=True)[SCRUBBED_AT_ONCE:][:1]), None)
    some = _indexed().filter(pk__gt=state.scrubbed_to)
    some = some.filter(pk__lte=last) if last else some
    ids = set(some.values_list("pk", flat=True))
    _replace_documents(ids, _indexed().filter(pk__in=ids))
    files.save_state(folder(), state.position, last)


def _replace_documents(changed: set[int] | None, recordings: QuerySet[Recording]) -> None:
    # Opened anew: an open index does not learn of the files that other processes add, and would
    # never delete them.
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


def _indexed() -> QuerySet[Recording]:
    return Recording.objects.exclude(transcript=None)


def _newest() -> int:
    return LoggedChange.objects.aggregate(newest=Max("pk"))["newest"] or 0


def _is_damaged() -> bool:
    if files.is_cut_short(folder()):
        return True
    try:
        _open(folder())
    except ValueError:
        return True
    return False


def _reloaded() -> tantivy.Searcher:
    index = _reader(folder())
    index.reload()
    return index.searcher()


def _open(path: Path) -> tantivy.Index:
    with FileLock(path / "open.lock"):
        index = tantivy.Index(SCHEMA, str(path))
    for name, tokenizer in TOKENIZERS.items():
        index.register_tokenizer(name, tokenizer)
    index.config_reader("manual")
    return index


_reader = cache(_open)
