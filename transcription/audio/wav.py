"""What a WAV's header says of its length, against what the file holds."""

import os
import re
from dataclasses import dataclass
from typing import IO

MOST_CHUNKS = 100
# A program that cannot go back to the header writes about this much, or more, for "unknown".
UNKNOWN = 0x7FFF0000


@dataclass(frozen=True)
class WavLength:
    # Bytes of sound. None if the header does not say.
    stated: int | None
    held: int

    @property
    def is_understated(self) -> bool:
        """Tell whether there is more sound than stated, as after a power cut or past 4 GB."""
        return self.stated is not None and self.held > self.stated


def wav_length(file: IO[bytes]) -> WavLength | None:
    """Return a WAV's stated and real lengths, or None if the file is not a WAV."""
    file.seek(0)
    if not re.fullmatch(rb"(?s)(RIFF|RF64|BW64)....WAVE", file.read(12)):
        return None
    size, at, long_length = file.seek(0, os.SEEK_END), 12, None
    for _ in range(MOST_CHUNKS):
        name, length = _chunk_at(file, at)
        if name == b"ds64":
            long_length = int.from_bytes(file.read(16)[8:], "little")
        if name == b"data":
            stated = length if long_length is None else long_length
            held = size - at - 8
            if held > stated and _ends_sound(file, at + 8 + stated + stated % 2, size):
                held = stated
            is_unknown = long_length is None and stated >= UNKNOWN and held < stated
            return WavLength(None if is_unknown else stated, held)
        at += 8 + length + length % 2
    return None


def _chunk_at(file: IO[bytes], at: int) -> tuple[bytes, int]:
    file.seek(at)
    return file.read(4), int.from_bytes(file.read(4), "little")


def _ends_sound(file: IO[bytes], at: int, size: int) -> bool:
    """Tell whether what follows is notes or a tag, and not more sound or a second WAV."""
    name, length = _chunk_at(file, at)
    is_chunk = bool(re.fullmatch(rb"[\w ]{4}", name)) and at + length <= size
    return at + 8 >= size or name.startswith((b"ID3", b"TAG")) or (is_chunk and name != b"RIFF")
