"""Raise quiet speech to a level at which it is detected and recognised. Other sound stays as is."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from transcription.audio import RATE, Samples

FRAME_SECONDS = 0.032
# The bins of a frame's spectrum from 190 to 4,000 Hz. Hum and rumble lie below.
VOICE_BAND = slice(6, 128)
# In dB of full scale. Peaks below TARGET are raised to it, but the noise never above NOISE.
TARGET, NOISE, SILENCE = -21, -48, -130
MOST_GAIN = 60
# In frames on each side. A lull is levelled by itself only if it outlasts twice LULL.
LULL, AROUND, RAMP = 20, 30, 2
REACH = max(2 * LULL, AROUND) + 2 * RAMP


def levelled(blocks: Iterable[Samples], rate: int = RATE) -> Iterator[Samples]:
    """Yield the same sound, with its quiet speech raised."""
    for frames, _ in level_frames(whole_frames(blocks, rate)):
        yield frames.ravel()


def whole_frames(blocks: Iterable[Samples], rate: int = RATE) -> Iterator[Samples]:
    """Yield arrays with one frame in each row. The last frame is filled up with silence."""
    size = round(FRAME_SECONDS * rate)
    rest = np.zeros(0, np.float32)
    for block in blocks:
        samples = np.concatenate([rest, block])
        whole = len(samples) // size * size
        rest = samples[whole:]
        if whole:
            yield samples[:whole].reshape(-1, size)
    if len(rest):
        yield np.pad(rest, (0, size - len(rest)))[None]


def level_frames(blocks: Iterable[Samples]) -> Iterator[tuple[Samples, Samples]]:
    """Yield (levelled frames, the gain of each). A frame waits until what follows it is known."""
    held, levels, peaks = [], np.zeros(0, np.float32), np.zeros(0, np.float32)
    waiting = 0
    for frames in blocks:
        held.append(frames)
        levels = np.concatenate([levels, voice_levels(frames)])
        peaks = np.concatenate([peaks, np.abs(frames).max(1)])
        waiting += len(frames)
        if waiting > 2 * REACH:
            every = np.concatenate(held)
            yield _raised(every[:-REACH], _gains(levels, peaks)[-waiting:])
            held, waiting = [every[-REACH:]], REACH
            levels, peaks = levels[-2 * REACH :], peaks[-2 * REACH :]
    if waiting:
        yield _raised(np.concatenate(held), _gains(levels, peaks)[-waiting:])


def voice_levels(frames: Samples) -> Samples:
    """Return each frame's level in the band of the voice, in dB of full scale."""
    size = frames.shape[-1]
    spectra = rfft(frames * np.hanning(size).astype(np.float32))[..., VOICE_BAND]
    power = (spectra.real**2 + spectra.imag**2).sum(-1) * (2 / (0.375 * size**2))
    return np.asarray(10 * np.log10(power + 10 ** (SILENCE / 10)), np.float32)


def _gains(levels: Samples, peaks: Samples) -> Samples:
    # A closing follows the peaks across the dips between words, yet steps down at once where a
    # quiet voice takes over.
    envelope = _around(_around(levels, LULL).max(1), LULL).min(1)
    decibels = np.minimum(TARGET - envelope, NOISE - _around(levels, AROUND).min(1))
    gains = np.minimum(10 ** (decibels.clip(0, MOST_GAIN) / 20), 1 / peaks.clip(1e-9, 1))
    # The gain falls before a loud sound begins, not as it does.
    return np.asarray(_around(_around(gains, RAMP).min(1), RAMP - 1).mean(1), np.float32)


def _around(values: Samples, reach: int) -> Samples:
    return sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1)


def _raised(frames: Samples, gains: Samples) -> tuple[Samples, Samples]:
    """Apply the gains, sliding within each frame towards the next.

    They may outnumber the frames.
    """
    own, steps = gains[: len(frames)], np.diff(gains, append=gains[-1])[: len(frames)]
    if own.max() == 1 and not steps.any():
        return frames, own
    slide = np.linspace(0, 1, frames.shape[1], endpoint=False, dtype=np.float32)
    return frames * (own[:, None] + steps[:, None] * slide), own
