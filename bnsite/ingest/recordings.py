"""Store one media file as a recording for each of its airings that the collection lacks."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from bnsite.archive.models import Collection, Recording
from bnsite.archive.revisions import lock_all, log_changes
from bnsite.core.loose_files import delete_unless_owned
from bnsite.core.storage import checksum_of
from bnsite.ingest.airings import FILE_FIELDS, Airing, add_copy, imported_as, titled
from bnsite.ingest.batches import Batch
from bnsite.ingest.details import Details, MetadataRules, overlay
from bnsite.ingest.kept_rows import apply_kept_rows, use_up
from bnsite.ingest.locking import lock_intake
from bnsite.ingest.pairing import earlier_captions, hand_over
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from transcription.audio.containers import Source, stated_duration
from transcription.errors import InputError
from transcription.words import Seconds


@dataclass(frozen=True)
class Media:
    """A media file that has been read."""

    name: str
    source: Source
    # What its name and tags say.
    details: Details
    duration: Seconds | None
    checksum: str
    size: int
    stamp: tuple[int, int] | None


class Taken(NamedTuple):
    # Its airings.
    recordings: list[Recording]
    is_new: bool
    notice: str


def read_media(name: str, source: Source, details: Details) -> Media:
    """Raises InputError."""
    duration, stamp = stated_duration(source), _stamp(source)
    with source.open("rb") as file:
        checksum, size = checksum_of(file), file.tell()
    return Media(name, source, titled(name, details), duration, checksum, size, stamp)


def ingest_recording(
    collection: Collection,
    name: str,
    source: Source,
    details: Details,
    priority: int = Job.Priority.NEW,
) -> tuple[Recording, bool]:
    """Take one media file. Return its recording, and whether that is new. Raises InputError."""
    batch = Batch(
        collection, MetadataRules.of(collection), priority == Job.Priority.BACKFILL, number=0
    )
    taken = take_media(batch, read_media(name, source, details))
    return taken.recordings[0], taken.is_new


def take_media(batch: Batch, media: Media) -> Taken:
    """Store a media file and queue its transcription. Raises InputError."""
    file = Recording(
        collection=batch.collection,
        checksum=media.checksum,
        size=media.size,
        duration=media.duration,
    )
    try:
        if batch.is_dry_run:
            file.original.name = "not stored"
        elif not _twins(file):
            # Before the transaction, so that a long copy holds no lock.
            _store(file, media)
        with transaction.atomic():
            lock_intake(batch.collection)
            # Two imports of one file may have come this far together.
            # Locked, so that none is deleted with its original while an airing is added to that.
            lock_all(_same_bytes(file))
            twins = _twins(file)
            if not twins and not file.original:
                _store(file, media)
            return _take(batch, media, twins, file)
    finally:
        # An interruption may come just after the commit, so the rows say whether it is needed.
        if file.original and not batch.is_dry_run:
            delete_unless_owned(str(file.original))


def _take(batch: Batch, media: Media, twins: list[Recording], file: Recording) -> Taken:
    captions = earlier_captions(batch.collection, media.name, media.duration)
    copy = Airing(media.name, dict(media.details), dict(batch.rules.fixed))
    airings = [Airing.of(one) for one in twins or captions.alone]
    if captions.alone and not twins:
        for airing in airings:
            _give_sound(airing, copy, file, batch)
    same = add_copy(airings, copy)
    rows = apply_kept_rows(batch.collection, airings, copy, batch.rules)
    new = [airing for airing in airings if not airing.recording]
    edited = [airing for airing in airings if airing.recording and airing.changes]
    for airing in airings:
        like = (twins or captions.alone or [file])[0]
        airing.save() if airing.recording else airing.create(like, batch.priority, batch.number)
    use_up(rows)
    own = [airing for airing in airings if airing.filename == media.name] or [same]
    recordings = [airing.recording for airing in own if airing.recording]
    every = [airing.recording for airing in airings if airing.recording]
    if edited:
        log_changes(airing.recording.pk for airing in edited if airing.recording)
    hand_over(captions.waiting, every, batch.rules, batch.priority)
    return Taken(recordings, bool(new) or not twins, captions.notice)


def _give_sound(airing: Airing, copy: Airing, file: Recording, batch: Batch) -> None:
    """Captions that came first keep their links, their corrections and what they were given."""
    recording = airing.recording
    assert recording
    airing.filename, airing.own = copy.filename, overlay(airing.own, copy.own)
    for name in FILE_FIELDS:
        setattr(recording, name, file.original.name if name == "original" else getattr(file, name))
    recording.imported_as = imported_as(copy.own)
    recording.save(update_fields=[*FILE_FIELDS, "imported_as"])
    enqueue(Job.Kind.TRANSCRIBE, batch.collection, recording, batch.priority, batch.number)


def _twins(file: Recording) -> list[Recording]:
    """One in the bin counts, or a watched folder would bring back whatever an admin removes."""
    return sorted(_same_bytes(file), key=lambda one: (bool(one.removed), one.pk))


def _same_bytes(file: Recording) -> QuerySet[Recording]:
    return Recording.everything.filter(collection=file.collection, checksum=file.checksum)


def _store(file: Recording, media: Media) -> None:
    with media.source.open("rb") as opened:
        content = File(opened)
        content.size = media.size
        file.original.save(media.name, content, save=False)
    if _stamp(media.source) != media.stamp:
        raise InputError("the file changed while it was being copied; import it when it is whole")


def _stamp(source: Source) -> tuple[int, int] | None:
    return (source.stat().st_size, source.stat().st_mtime_ns) if isinstance(source, Path) else None
