"""The Tantivy index: one document a story. It can always be rebuilt from the database."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import tantivy
from django.conf import settings
from django.db.models import Max
from filelock import FileLock, Timeout

from bnsite.archive.models import Recording
from bnsite.search.analysis import terms
from bnsite.search.models import Change

# Raise when the schema or the analysis changes. The new folder is then built afresh.
VERSION = 1
WRITER_BYTES = 64_000_000


def _schema() -> tantivy.Schema:
    schema = tantivy.SchemaBuilder()
    schema.add_integer_field("story", stored=True)
    schema.add_integer_field("recording", indexed=True)
    schema.add_integer_field("collection", indexed=True)
    schema.add_text_field("language", tokenizer_name="raw", index_option="basic")
    schema.add_text_field("title", tokenizer_name="whitespace")
    schema.add_text_field("text", tokenizer_name="whitespace")
    # The story's words and their starts, so that a snippet needs no transcript.
    schema.add_bytes_field("words", stored=True)
    return schema.build()


SCHEMA = _schema()


def searcher() -> tantivy.Searcher:
    index = _open(_folder())
    index.reload()
    return index.searcher()


def catch_up(patience: float = -1) -> None:
    """Apply the log. Give up after `patience` seconds if another thread or process is doing so."""
    newest = Change.objects.aggregate(newest=Max("pk"))["newest"] or 0
    if _position() == newest:
        return
    try:
        with _writer_lock().acquire(patience):
            _apply(newest)
    except Timeout:
        pass


def rebuild() -> None:
    with _writer_lock():
        (_folder() / "position").unlink(missing_ok=True)
    catch_up()


def _apply(newest: int) -> None:
    position = _position()
    writer = _open(_folder()).writer(WRITER_BYTES, num_threads=1)
    try:
        recordings = Recording.objects.exclude(transcript=None).select_related("transcript")
        # A position beyond the log means that the database was put back from a backup.
        if position is None or (position and not Change.objects.filter(pk=position).exists()):
            writer.delete_all_documents()
        else:
            newest = max(newest, position)
            changed = Change.objects.filter(pk__gt=position, pk__lte=newest).values("recording")
            for row in changed.distinct():
                writer.delete_documents_by_term("recording", row["recording"])
            recordings = recordings.filter(pk__in=changed)
        for recording in recordings.iterator(50):
            for document in _documents(recording):
                writer.add_document(document)
        writer.commit()
    finally:
        writer.wait_merging_threads()
    # After the commit: if this is never reached, the same changes are harmlessly applied again.
    draft = _folder() / "position.draft"
    draft.write_text(str(newest))
    draft.replace(_folder() / "position")


def _documents(recording: Recording) -> Iterable[tantivy.Document]:
    def analysed(texts: Iterable[str]) -> str:
        return " ".join(term for text in texts for term in terms(text, recording.language))

    for story, words in recording.stories_with_words():
        texts = [word.text for word in words]
        document = tantivy.Document(
            language=recording.language, title=analysed(story.title.split()), text=analysed(texts)
        )
        document.add_integer("story", story.pk)
        document.add_integer("recording", recording.pk)
        document.add_integer("collection", recording.collection_id)
        document.add_bytes("words", json.dumps([texts, [word.start for word in words]]).encode())
        yield document


def _folder() -> Path:
    folder = Path(settings.INDEX_ROOT) / f"v{VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _writer_lock() -> FileLock:
    return FileLock(_folder() / "writer.lock")


def _position() -> int | None:
    path = _folder() / "position"
    return int(path.read_text()) if path.exists() else None


@cache
def _open(folder: Path) -> tantivy.Index:
    with FileLock(folder / "open.lock"):
        index = tantivy.Index(SCHEMA, str(folder))
    index.config_reader("manual")
    return index
