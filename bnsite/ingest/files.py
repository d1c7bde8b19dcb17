"""Take in any file, and note what became of it: a recording, captions, a spreadsheet or stories."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.ingest.batches import FEW, Batch
from bnsite.ingest.details import MetadataRules
from bnsite.ingest.locking import lock_intake
from bnsite.ingest.models import Sheet, Upload
from bnsite.ingest.offers import IncomingFile, Offer, Stories, read_files
from bnsite.ingest.pairing import place_captions
from bnsite.ingest.recordings import Media, take_media
from bnsite.ingest.texts import import_texts, summary
from transcription.errors import InputError, TextError
from transcription.formats.scripts import Script

State = Upload.State


def ingest_posted(collection: Collection, files: list[Any]) -> list[Upload]:
    batch = Batch(collection, MetadataRules.of(collection), is_backfill=len(files) > FEW)
    incoming = [IncomingFile(file.name, Path(file.temporary_file_path())) for file in files]
    return list(take_offers(read_files(batch, incoming)))


def take_offers(offers: Iterable[Offer], sent: Upload | None = None) -> Iterator[Upload]:
    """Take files in, and yield what became of each. A full disk raises OSError.

    `sent` is the row that a sender watches, if they all came as one upload.
    """
    waiting = []
    for offer in offers:
        file = offer.file
        new = Upload(collection=offer.batch.collection, name=file.name, stamp=file.stamp)
        upload = sent if sent and not offer.is_zipped else new
        upload.size = upload.received = upload.size or offer.size
        upload.state, upload.comes_with = State.ADDED, file.comes_with
        try:
            _take(offer, upload)
        except (InputError, TextError) as error:
            upload.refuse(error)
        # An earlier refusal of this name is made good, or said again.
        upload.collection.uploads.filter(state=State.REFUSED, name=upload.name).delete()
        if upload.state == State.WAITING:
            waiting.append(upload.pk)
            continue
        upload.save()
        # Only a watched folder needs to know that a zip was seen.
        if offer.content is not None:
            yield upload
    # Their recordings may have come meanwhile.
    for pk in waiting:
        yield from Upload.objects.filter(pk=pk)


def _take(offer: Offer, upload: Upload) -> None:
    batch = offer.batch
    match offer.content:
        case InputError() as error:
            raise error
        case Sheet() as sheet:
            sheet.collection = batch.collection
            sheet.save()
            upload.message = "A spreadsheet waits under Dates and channels until it is applied."
        case Stories() if batch.is_dry_run:
            upload.message = "It holds stories."
        case Stories(path):
            counts = import_texts(batch.collection, path, batch.rules.order, upload.name)
            upload.state = State.ADDED if counts["added"] else State.DUPLICATE
            upload.message = f"Stories: {summary(counts)}."
        case Script() as script:
            with transaction.atomic():
                lock_intake(batch.collection)
                place_captions(upload, script, batch.rules, batch.priority)
                # Under the lock, so that its recording cannot pass it unseen.
                upload.save()
        case Media() as media:
            taken = take_media(batch, media)
            upload.recording, upload.message = taken.recordings[0], taken.notice
            if not taken.is_new:
                upload.note_duplicate(upload.recording)
