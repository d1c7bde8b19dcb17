from pathlib import Path, PurePath
from typing import Any

from django.core.files import File
from django.db import transaction

from bnsite.archive.models import Collection, Recording
from bnsite.pipeline.models import Job
from bnsite.pipeline.queue import enqueue
from transcription.audio import stated_duration


def take_in(collection: Collection, file: File, path: Path, **about: Any) -> Recording:
    """Store a recording and queue it. `path` is where `file` lies now. Raises InputError."""
    name = file.name or path.name
    recording = Recording(
        collection=collection, title=PurePath(name).stem, duration=stated_duration(path), **about
    )
    # Before the transaction, so that a long copy holds no lock.
    recording.original.save(name, file, save=False)
    with transaction.atomic():
        recording.save()
        enqueue(Job.Kind.TRANSCRIBE, collection, recording)
    return recording
