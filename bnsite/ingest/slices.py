"""An upload that comes a slice at a time, and can be taken up after a lost connection."""

import shutil
from pathlib import Path

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.core.storage import Stored, check_room, scratch_file
from bnsite.ingest.batches import Batch
from bnsite.ingest.details import MetadataRules
from bnsite.ingest.files import take_offers
from bnsite.ingest.models import Slice, Upload
from bnsite.ingest.offers import IncomingFile, check_size, read_files
from bnsite.jobs.attempt import Attempt
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue

LARGEST_SLICE = 16 * 2**20


class OffsetError(Exception):
    """The slice does not go on from what has been received."""


def begin_upload(
    collection: Collection,
    name: str,
    size: int,
    stamp: str = "",
    is_backfill: bool = False,
    comes_with: str = "",
) -> Upload:
    """Start an upload, or return the unfinished one of the same file. Raises InputError."""
    check_size(size)
    same = {"name": name, "size": size, "stamp": stamp, "state": Upload.State.RECEIVING}
    if stamp and (unfinished := collection.uploads.filter(**same).first()):
        return unfinished
    if not settings.MEDIA_BUCKET:
        # Its slices, their sum, and the original.
        check_room(Path(settings.MEDIA_ROOT), 3 * size)
    return collection.uploads.create(is_backfill=is_backfill, comes_with=comes_with, **same)


def add_slice(upload: Upload, offset: int, content: bytes) -> Upload:
    """Store an upload's next slice. Raises OffsetError. One that is sent twice is stored once."""
    end = offset + len(content)
    if offset != upload.received or not offset < end <= upload.size:
        raise OffsetError
    piece = Slice(upload=upload, offset=offset)
    piece.file.save("slice", ContentFile(content), save=False)
    with transaction.atomic():
        upload = Upload.objects.select_for_update().get(pk=upload.pk)
        if is_next := upload.received == offset and upload.state == Upload.State.RECEIVING:
            piece.save()
            upload.received = end
            if end == upload.size:
                upload.state = Upload.State.RECEIVED
                enqueue(Job.Kind.UNPACK, upload.collection, upload=upload)
            upload.save()
    if not is_next:
        piece.file.delete(save=False)
        raise OffsetError
    return upload


def unpack(attempt: Attempt) -> None:
    """Join the slices and take the file. Done twice, it adds nothing the second time."""
    upload = attempt.job.upload
    assert upload
    if upload.state == Upload.State.RECEIVED:
        _take_in(upload, attempt)
    with attempt.finishing():
        upload.slices.all().delete()


def _take_in(upload: Upload, attempt: Attempt) -> None:
    with scratch_file() as path:
        check_room(path.parent, upload.size)
        with path.open("wb") as whole:
            for piece in upload.slices.all():
                attempt.report("Joining the slices", piece.offset / upload.size)
                with Stored(piece.file).open("rb") as stored:
                    shutil.copyfileobj(stored, whole, 2**20)
        batch = Batch(upload.collection, MetadataRules.of(upload.collection), upload.is_backfill)
        file = IncomingFile(upload.name, path, comes_with=upload.comes_with)
        for outcome in take_offers(read_files(batch, [file]), upload):
            attempt.report(f"Taking in {outcome.name[-80:]}", 1)
            attempt.note_progress()
