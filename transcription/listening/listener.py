"""One pass over a recording for all that is not words. It can ride on the recogniser's pass."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from transcription.audio import Samples, Source, read_audio
from transcription.chunks import SPEECH
from transcription.listening import soundscape
from transcription.listening.diarisation import Diariser, Speakers
from transcription.listening.fingerprints import PEAK, Fingerprint, peaks_in
from transcription.listening.soundscape import CELL, Stretch
from transcription.listening.voice_encoders import VoiceEncoder
from transcription.tracks import speech_track
from transcription.voice import FRAME, FRAME_SECONDS, detect_voice
from transcription.words import Seconds

# In frames.
PAGE = 60 * CELL
_TAPER = np.hanning(2 * FRAME).astype(np.float32) / (0.87 * FRAME)
Voice = Iterable[tuple[Samples, Samples]]


@dataclass(frozen=True)
class Heard:
    stretches: list[Stretch]
    speakers: Speakers
    fingerprint: Fingerprint


def events_in(
    stretches: Iterable[Sequence[Any]], turns: Sequence[Sequence[float]]
) -> dict[str, list[Seconds]]:
    """For a segmenter: the times at which another speaker or some music begins."""
    music = [start for start, end, sound, _ in stretches if sound == "music" and end - start > 1.5]
    return {"speaker": [turn[0] for turn in turns[1:]], "music": music}


class Listener:
    def __init__(self, encoder: VoiceEncoder | None) -> None:
        self._diariser = encoder and Diariser(encoder)
        self._cells = [np.zeros(0, soundscape.MEASURES)]
        self._peaks = [np.zeros(0, PEAK)]
        self._count, self._is_done = 0, False

    def overhear(self, voice: Voice) -> Iterator[tuple[Samples, Samples]]:
        """Pass on what the voice detector yields."""
        frames, odds = np.zeros((0, FRAME), np.float32), np.zeros(0, np.float32)
        for block in voice:
            frames, odds = np.concatenate([frames, block[0]]), np.concatenate([odds, block[1]])
            while len(frames) > PAGE:
                self._add(frames[: PAGE + 1], odds[:PAGE])
                frames, odds = frames[PAGE:], odds[PAGE:]
            yield block
        if len(frames):
            self._add(np.pad(frames, ((0, 1), (0, 0))), odds)
        self._is_done = True

    def finish(self, source: Source) -> Heard:
        """It reads the source itself, unless it has overheard it."""
        if not self._is_done:
            for _ in self.overhear(detect_voice(read_audio(speech_track(source)))):
                pass
        return Heard(
            soundscape.stretches(np.concatenate(self._cells), self._count * FRAME_SECONDS),
            self._diariser.finish() if self._diariser else Speakers("", [], np.zeros((0, 0))),
            Fingerprint(np.concatenate(self._peaks)),
        )

    def _add(self, frames: Samples, odds: Samples) -> None:
        """A spectrum spans two frames, so there is one more of those than of `odds`."""
        spectra = rfft(sliding_window_view(frames.ravel(), 2 * FRAME)[::FRAME] * _TAPER)
        power = spectra.real**2 + spectra.imag**2
        levels = 10 * np.log10(power[:, : FRAME // 2] + 1e-12)
        is_speech = np.convolve(odds > SPEECH, np.ones(3))[1:-1] > 0
        self._cells.append(soundscape.measure(power, levels, is_speech))
        self._peaks.append(peaks_in(levels, self._count))
        if self._diariser:
            self._diariser.add(frames[:-1][is_speech], self._count + np.flatnonzero(is_speech))
        self._count += len(odds)
