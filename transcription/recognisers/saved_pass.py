"""Save an acoustic pass in a file, so that new text can be applied without running it again."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO

import numpy as np

from transcription.audio.chunks import Timeline
from transcription.recognisers.base import Recogniser
from transcription.recognisers.output import AcousticOutput, FixedOutput


class DamagedPassError(Exception):
    """The file is cut short, or fails its checksums."""


def write_pass(
    batches: Iterable[list[AcousticOutput]], file: IO[bytes]
) -> Iterator[list[AcousticOutput]]:
    """Pass the batches on, and write them to `file`. It is whole once they run out."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for batch in batches:
            for output in batch:
                arrays, timeline = io.BytesIO(), output.timeline
                np.savez(
                    arrays,
                    allow_pickle=False,
                    frames=timeline.frames,
                    speech=timeline.speech,
                    **output.arrays(),
                )
                archive.writestr(f"{len(archive.filelist)}.npz", arrays.getvalue())
            yield batch


def read_pass(file: IO[bytes], recogniser: Recogniser) -> Iterator[list[AcousticOutput]]:
    """Yield the batches that `write_pass` saved. Raises DamagedPassError."""
    outputs = (
        (FixedOutput if "fixed" in arrays else recogniser).restore(
            Timeline(arrays["frames"], arrays["speech"]), arrays
        )
        for arrays in (np.load(io.BytesIO(member)) for member in _members(file))
    )
    while batch := list(islice(outputs, recogniser.batch_size)):
        yield batch


def _members(file: IO[bytes]) -> Iterator[bytes]:
    try:
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                # A cut can leave the end of an inner zip, which would be taken for the whole.
                if not member.filename.endswith(".npz"):
                    raise DamagedPassError
                yield archive.read(member)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise DamagedPassError from error
