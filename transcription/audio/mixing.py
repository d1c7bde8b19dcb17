"""Mix some of a file's tracks and channels down to one stream of samples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import IO, Literal

import numpy as np

from transcription.audio import RATE, Samples
from transcription.audio.channels import Channel
from transcription.audio.containers import Source
from transcription.audio.decoding import Wanted, decode_tracks
from transcription.errors import InputError
from transcription.words import Seconds


@dataclass(frozen=True)
class Mix:
    """The channels of a source that are heard together. Several are taken for microphones."""

    source: Source
    channels: tuple[Channel, ...] = (Channel(0),)
    # An excerpt reads like a file of its own, with a clock that starts at zero.
    start: Seconds = 0
    end: Seconds = inf

    def open(self, mode: Literal["rb"], /) -> IO[bytes]:
        return self.source.open(mode)


def read_audio(
    source: Source,
    rate: int = RATE,
    start: Seconds = 0,
    end: Seconds = inf,
    wanted: Wanted | None = None,
) -> Iterator[Samples]:
    """Yield a Mix, or any other source's first track, as mono blocks of about ten seconds."""
    mix = source if isinstance(source, Mix) else Mix(source)
    channels, start, end = mix.channels, mix.start + start, min(mix.start + end, mix.end)
    numbers = sorted({channel.track for channel in channels})
    count, most = 0, (end - start) * rate
    for blocks in decode_tracks(source, numbers, rate, start, wanted):
        chosen = _chosen(blocks, channels)
        if len(channels) > 1:
            # Here, because the speech detector is slow to import and most files have one sound.
            from transcription.audio.automix import automixed

            chosen = automixed(chosen, rate)
        mixed = _added(chosen)[: round(min(most - count, len(chosen[0])))]
        count += len(mixed)
        if len(mixed):
            yield mixed
        if count > most - 1:
            return
    if not (count or start or wanted):
        raise InputError("the file's audio track holds no sound that can be decoded")


def _chosen(blocks: dict[int, Samples], channels: Sequence[Channel]) -> Samples:
    """Return a row for each channel. One that has ended, or is missing for now, is silent."""
    length = max(block.shape[1] for block in blocks.values())
    rows: list[Samples] = []
    for track, number in channels:
        block = blocks.get(track, np.zeros((1, 0), np.float32))
        rows.extend(block if number is None else block[number : number + 1])
    table = np.zeros((max(len(rows), 1), length), np.float32)
    for place, row in zip(table, rows, strict=False):
        place[: len(row)] = row
    return table


def _added(channels: Samples) -> Samples:
    if len(channels) == 1:
        return np.clip(channels[0] * np.float32(0.5**0.5), -1, 1)
    # Channels wired in opposite phase would cancel out if they were added as they are.
    powers = np.einsum("ct,ct->c", channels, channels)
    shared = np.einsum("ct,t->c", channels, channels[powers.argmax()])
    signs = np.where(shared < -0.1 * np.sqrt(powers * powers.max()), -1, 1).astype(np.float32)
    # The first channel keeps its sign, so that the sound does not flip between blocks.
    mixed = np.einsum("c,ct->t", signs * signs[0] / 2, channels)
    return np.asarray(mixed / max(np.abs(mixed).max(), 1), np.float32)
