"""Take files in, and queue what follows from them."""

from typing import Any

from bnsite.archive.models import Collection
from bnsite.ingest.files import ingest_posted
from bnsite.ingest.models import Upload
from bnsite.workflows.derived import schedule


def take_posted(collection: Collection, files: list[Any]) -> list[Upload]:
    """Stories are published at once, with no job after which their vectors would be queued."""
    uploads = ingest_posted(collection, files)
    schedule(collection)
    return uploads
