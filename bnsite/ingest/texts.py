"""Take in rows of text as stories that have no recording behind them."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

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
from segmentation.reading import guess_language
from transcription.errors import TextError
from transcription.languages.names import language_code
from transcription.words import Hypothesis, Origin, Word

BATCH = 500
METADATA = ["title", "channel", "programme", "date", "time", "zone"]


def import_texts(collection: Collection, path: Path, order: Order | None = None) -> Counter[str]:
    """Count the rows that were added, updated and unchanged. After a TextError, none were."""
    order = order or order_shown_by(row.string("date") for row in read_rows(path))
    by_hand = collection.recordings.filter(
        Q(corrections__is_undone=False) | Q(story_edits__is_undone=False)
    )
    edited = dict(
        collection.recordings.filter(pk__in=by_hand).values_list("source_id", "transcript__words")
    )
    sample: Hypothesis = []
    for row in read_rows(path):
        _recording(row, collection, order)
        row.string("text", required=True)
        if row.id in edited and _texts(edited[row.id]) != row.text.split():
            raise TextError(
                f"{row.where} changes “{row.id}”, which people have edited in the site."
            )
        sample += _words(row) if len(sample) < 300 else []
    usual = collection.language or guess_language(sample)

    # In this order, whichever the database meets first.
    counts = Counter(dict.fromkeys(("added", "updated", "unchanged"), 0))
    rows = read_rows(path)
    while batch := list(islice(rows, BATCH)):
        counts.update(_ingest(batch, collection, order, usual))
    return counts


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
        raise TextError(f"{row.where}: {error}. Say which with --dates.") from error
    except DateError as error:
        raise TextError(f"{row.where}: {error}.") from error
    return recording


def _words(row: Row) -> Hypothesis:
    return [Word(text, n, n + 0.9, 1, Origin.SCRIPT) for n, text in enumerate(row.text.split())]


def _texts(packed: bytes | memoryview) -> list[str]:
    return [word.text for word in unpack_words(packed)]


def _ingest(
    rows: list[Row], collection: Collection, order: Order | None, usual: str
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
        known = collection.recordings.exclude(source_id="").filter(source_id__in=drafts)
        for old in known.select_related("transcript__segmentation"):
            found, _ = drafts.pop(old.source_id)
            yield _update(old, found)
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
