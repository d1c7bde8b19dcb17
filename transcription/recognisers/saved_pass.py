"""Save an acoustic pass in a file, so that new text can be applied without running it again."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO

import numpy as np

from transcription.audio.chunks import Timeline
from transcription.recognisers.base import Recogniser
from transcription.recognisers.output import AcousticOutput, FixedOutput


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
    """Yield the batches that `write_pass` saved."""
    with zipfile.ZipFile(file) as archive:
        stored = (np.load(io.BytesIO(archive.read(member))) for member in archive.infolist())
        outputs = (
            (FixedOutput if "fixed" in arrays else recogniser).restore(
                Timeline(arrays["frames"], arrays["speech"]), arrays
            )
            for arrays in stored
        )
        while batch := list(islice(outputs, recogniser.batch_size)):
            yield batch
