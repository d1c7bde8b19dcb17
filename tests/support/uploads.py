"""Post files to a collection's upload page."""

import io
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support import media
from transcription.audio import RATE


def cut(bulletin, start, end):
    return media.audio(bulletin)[int(start * RATE) : int(end * RATE)]


def post_files(client, collection, *files):
    """Each file is its name, and then its text, its bytes or runs of its samples."""
    uploads = [SimpleUploadedFile(name, _content(name, parts)) for name, *parts in files]
    client.post(f"/collections/{collection.pk}/upload/", {"uploads": uploads})


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def _content(name, parts):
    if isinstance(first := parts[0], str | bytes):
        return first.encode() if isinstance(first, str) else first
    with tempfile.TemporaryDirectory() as folder:
        return media.write(Path(folder) / name, np.concatenate(parts)).read_bytes()
