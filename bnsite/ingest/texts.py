"""Take in rows of text as stories that have no recording behind them."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import OuterRef, Q, Subquery
from django.utils import timezone

from bnsite.archive.edits.boundaries import Boundary
from bnsite.archive.models import Collection, Recording, Segmentation, Story, Transcript
from bnsite.archive.operations import publish
from bnsite.archive.packing import pack_words, unpack_words
from bnsite.archive.revisions import log_changes
from bnsite.archive.stories import story_of
from bnsite.core.dates import AmbiguousDateError, DateError, Order, order_shown_by, read_airing
from bnsite.core.json_lines import Row, read_rows
from bnsite.core.storage import check_room
from bnsite.ingest.locking import lock_intake
from segmentation.reading import guess_language
from transcription.errors import TextError
from transcription.languages.names import language_code
from transcription.words import Hypothesis, Origin, Word

BATCH = 500
# Bytes in the database and the index for each character of text, with some to spare.
STORED_SIZE = 10
METADATA = ["title", "channel", "programme", "date", "time", "zone"]


def import_texts(
    collection: Collection,
    path: Path,
    order: Order | None = None,
    name: str | None = None,
    may_update: bool = False,
) -> Counter[str]:
    """Count the rows that were added, updated and unchanged. After a TextError, none were.

    Unless it `may_update`, a file that would change a story is refused. A full disk raises OSError.
    """
    order, usual = check_texts(collection, path, order, name, may_update)
    # In this order, whichever the database meets first.
    counts = Counter(dict.fromkeys(("added", "updated", "unchanged"), 0))
    rows = read_rows(path, name)
    while batch := list(islice(rows, BATCH)):
        check_room(settings.DATA, STORED_SIZE * sum(len(row.text) for row in batch))
        counts.update(_ingest(batch, collection, order, usual, may_update))
    return counts


def summary(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {how}" for how, count in counts.items() if count)


def check_texts(
    collection: Collection, path: Path, order: Order | None, name: str | None, may_update: bool
) -> tuple[Order | None, str]:
    """Raise what an import would. Return the order of the file's dates, and its language."""
    order = order or order_shown_by(row.string("date") for row in read_rows(path, name))
    by_hand = collection.recordings.filter(
        Q(corrections__is_undone=False) | Q(story_edits__is_undone=False)
    )
    fixed = collection.recordings.exclude(source_id="")
    fixed = fixed.filter(pk__in=by_hand) if may_update else fixed
    cause = (
        "which people have edited in the site"
        if may_update
        else "which is here already. Give it another id or, to update it, use bnsite import"
    )
    taken = set(collection.recordings.values_list("source_id", flat=True))
    sample: Hypothesis = []
    rows, size = read_rows(path, name), 0
    while batch := list(islice(rows, BATCH)):
        known = fixed.filter(source_id__in=[row.id for row in batch])
        words = dict(known.values_list("source_id", "transcript__words"))
        for row in batch:
            _recording(row, collection, order)
            if row.id in words and _texts(words[row.id]) != row.text.split():
                raise TextError(f"{row.where} changes “{row.id}”, {cause}.")
            size += len(row.text) * (row.id not in taken)
            sample += _words(row) if len(sample) < 300 else []
    check_room(settings.DATA, STORED_SIZE * size)
    return order, collection.language or guess_language(sample)


def _recording(row: Row, collection: Collection, order: Order | None) -> Recording:
    recording = Recording(
        collection=collection,
        source_id=row.id,
        title=" ".join(row.string("title").split())[:255] or row.id,
        channel=row.string("channel", 100),
        programme=row.string("programme", 100),
        published=timezone.now(),
    )
    if typed := row.string("language"):
        if not (code := language_code(typed)):
            raise TextError(f"{row.where} has the language “{typed}”, which is not known.")
        recording.language = code
    try:
        if written := row.string("date"):
            airing = read_airing(written, order)
            recording.date, recording.time, recording.zone = airing.date, airing.time, airing.zone
    except AmbiguousDateError as error:
        raise TextError(
            f"{row.where}: {error}. Write it as 2024-03-31, or import with --dates."
        ) from error
    except DateError as error:
        raise TextError(f"{row.where}: {error}.") from error
    return recording


def _words(row: Row) -> Hypothesis:
    return [Word(text, n, n + 0.9, 1, Origin.SCRIPT) for n, text in enumerate(row.text.split())]


def _texts(packed: bytes | memoryview) -> list[str]:
    return [word.text for word in unpack_words(packed)]


def _ingest(
    rows: list[Row], collection: Collection, order: Order | None, usual: str, may_update: bool
) -> Iterator[str]:
    drafts = {}
    for row in rows:
        recording, words = _recording(row, collection, order), _words(row)
        # One row is too little to tell a language by, unless it is plainly not the file's.
        is_sure = collection.language or len(words) < 40
        recording.language = recording.language or (usual if is_sure else guess_language(words))
        boundary = Boundary(0, 1, " ".join(row.string("title").split()))
        transcript = Transcript(
            recording=recording, words=pack_words(words), language=recording.language, settings={}
        )
        found = Segmentation(transcript=transcript, boundaries=[[0, 1, boundary.title]])
        drafts[row.id] = found, story_of(recording, boundary, words, found)
    with transaction.atomic():
        lock_intake(collection)
        known = collection.recordings.exclude(source_id="").filter(source_id__in=drafts)
        for old in known.select_related("transcript__segmentation"):
            found, _ = drafts.pop(old.source_id)
            yield _update(old, found) if may_update else "unchanged"
        _add(list(drafts.values()), collection)
    yield from ["added"] * len(drafts)


def _add(drafts: list[tuple[Segmentation, Story]], collection: Collection) -> None:
    recordings = Recording.objects.bulk_create(story.recording for _, story in drafts)
    transcripts = Transcript.objects.bulk_create(found.transcript for found, _ in drafts)
    Segmentation.objects.bulk_create(found for found, _ in drafts)
    Story.objects.bulk_create(story for _, story in drafts)
    ids = [recording.pk for recording in recordings]
    own = Transcript.objects.filter(pk__in=[t.pk for t in transcripts], recording=OuterRef("pk"))
    Recording.objects.filter(pk__in=ids).update(transcript=Subquery(own.values("pk")))
    log_changes(ids)


def _update(old: Recording, found: Segmentation) -> str:
    """What a row leaves out stays as it is, since it may have been filled in here."""
    new, before = found.transcript.recording, old.transcript
    assert before
    given = [name for name in METADATA if getattr(new, name) not in (None, "", new.source_id)]
    changed = {
        name: getattr(new, name) for name in given if getattr(new, name) != getattr(old, name)
    }
    is_same = (_texts(before.words), before.language) == (
        _texts(found.transcript.words),
        new.language,
    )
    if is_same and not changed:
        return "unchanged"
    Recording.objects.filter(pk=old.pk).update(**changed)
    if is_same and "title" not in changed:
        log_changes([old.pk])
    else:
        found.transcript.recording = old
        publish(found)
    return "updated"
