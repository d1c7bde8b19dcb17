"""Store one media file as a recording, unless the collection has that airing already."""

from pathlib import Path, PurePosixPath

from django.core.files import File
from django.db import transaction

from bnsite.archive.models import Collection, Recording
from bnsite.archive.revisions import log_changes
from bnsite.core.storage import checksum_of
from bnsite.ingest.captions import captions_only_recording
from bnsite.ingest.details import Details
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from transcription.audio.containers import Source, stated_duration
from transcription.errors import InputError


def ingest_recording(
    collection: Collection,
    name: str,
    source: Source,
    details: Details,
    priority: int = Job.Priority.NEW,
    batch: int = 0,
) -> tuple[Recording, bool]:
    """Store a media file and queue its transcription. Raises InputError.

    Return the recording, and whether it is new.
    """
    duration, before = stated_duration(source), _stamp(source)
    with source.open("rb") as file:
        checksum, size = checksum_of(file), file.tell()
    fields = {"title": PurePosixPath(name).stem[:255] or "Untitled"} | details
    new = Recording(
        collection=collection,
        filename=name,
        checksum=checksum,
        size=size,
        duration=duration,
        **fields,
    )
    new.imported_as = _airing(new)
    if same := _same_airing(new):
        return _completed(same, details), False

    # Before the transaction, so that a long copy holds no lock.
    with source.open("rb") as file:
        content = File(file)
        content.size = size
        new.original.save(name, content, save=False)
    try:
        if _stamp(source) != before:
            raise InputError(
                "the file changed while it was being copied; import it when it is whole"
            )
        with transaction.atomic():
            # Two imports of one file may have come this far together.
            Collection.everything.select_for_update(no_key=True).get(pk=collection.pk)
            if not (same := _same_airing(new)):
                new = _saved(new, details)
                enqueue(Job.Kind.TRANSCRIBE, collection, new, priority, batch)
    except BaseException:
        new.original.delete(save=False)
        raise
    if same:
        new.original.delete(save=False)
    return same or new, not same


def _saved(new: Recording, details: Details) -> Recording:
    """Captions that came first get their sound, and keep their links and corrections."""
    if alone := captions_only_recording(new.collection, new.filename):
        names = [*details, "original", "filename", "checksum", "size", "duration", "imported_as"]
        Recording.objects.filter(pk=alone.pk).update(**{name: getattr(new, name) for name in names})
        new.pk = alone.pk
    else:
        new.save()
    return new


def _same_airing(new: Recording) -> Recording | None:
    """One in the bin counts, or a watched folder would bring back whatever an admin removes."""
    same_files = Recording.everything.filter(
        collection=new.collection, checksum=new.checksum
    ).order_by("removed", "pk")

    def agrees(old: Recording) -> bool:
        return old.date == new.date and (None in (old.time, new.time) or old.time == new.time)

    tests = [
        lambda old: new.imported_as and old.imported_as == new.imported_as,
        lambda old: new.date and agrees(old),
        # Where either has no date, nothing says that they are two airings.
        lambda old: not new.imported_as or not _airing(old),
        lambda old: old.doubtful_date and old.filename == new.filename,
    ]
    return next((old for test in tests for old in same_files if test(old)), None)


def _completed(old: Recording, details: Details) -> Recording:
    """A second import may know more than the first. It overrules nothing."""
    missing = {name: value for name, value in details.items() if getattr(old, name) in (None, "")}
    if old.date:
        missing.pop("doubtful_date", None)
        if old.date != details.get("date"):
            missing = {
                name: value for name, value in missing.items() if name not in ("time", "zone")
            }
    elif "date" in missing:
        missing["doubtful_date"] = ""
    if missing:
        with transaction.atomic():
            Recording.everything.filter(pk=old.pk).update(**missing)
            log_changes([old.pk])
    return old


def _airing(recording: Recording) -> str:
    return " ".join(
        str(part)
        for part in (recording.date or recording.doubtful_date, recording.time)
        if part not in (None, "")
    )[:100]


def _stamp(source: Source) -> tuple[int, int] | None:
    return (source.stat().st_size, source.stat().st_mtime_ns) if isinstance(source, Path) else None
