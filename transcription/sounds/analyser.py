"""Find sounds, speakers and the fingerprint in one pass, while the audio is being recognised."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from transcription.audio import Samples
from transcription.audio.chunks import SPEECH
from transcription.audio.containers import Source
from transcription.audio.levels import FRAME_SECONDS
from transcription.audio.mixing import read_audio
from transcription.audio.tracks import programme_sound
from transcription.audio.vad import FRAME, Frames, detect_speech
from transcription.diarisation.diariser import Diariser, Speakers
from transcription.diarisation.speaker_encoders import SpeakerEncoder
from transcription.diarisation.turns import Turn
from transcription.sounds import classes
from transcription.sounds.classes import CELL, Stretch
from transcription.sounds.fingerprints import PEAK, Fingerprint, peaks_in
from transcription.words import Seconds

# In frames.
PAGE = 60 * CELL
_TAPER = np.hanning(2 * FRAME).astype(np.float32) / (0.87 * FRAME)
# Speech is hard to hear if three seconds out of six had to be raised by 15 dB.
QUIET, QUIET_FRAMES = 5.6, 94
SHORTEST_MUSIC: Seconds = 1.5


@dataclass(frozen=True)
class AudioAnalysis:
    stretches: list[Stretch]
    speakers: Speakers
    fingerprint: Fingerprint
    # Some speech had to be raised so far that a listener would miss it too.
    has_quiet_speech: bool


def events_in(
    stretches: Iterable[Sequence[Any]], turns: Sequence[Sequence[float]]
) -> dict[str, list[Seconds]]:
    """Return the times at which another speaker or some music begins, as `segment` takes them."""
    music = (one for one in map(Stretch._make, stretches) if one.sound == "music")
    return {
        "speaker": [turn.start for turn in map(Turn._make, turns[1:])],
        "music": [one.start for one in music if one.end - one.start > SHORTEST_MUSIC],
    }


class AudioAnalyser:
    def __init__(self, encoder: SpeakerEncoder | None, scratch: Path | None = None) -> None:
        """The speech waits in the `scratch` folder, or else in the system's temporary one."""
        self._diariser = encoder and Diariser(encoder, scratch)
        self._cells = [np.zeros(0, classes.MEASURES)]
        self._peaks = [np.zeros(0, PEAK)]
        self._count, self._is_quiet, self._is_done = 0, False, False

    def observe(self, detected: Iterable[Frames]) -> Iterator[Frames]:
        """Analyse the speech detector's frames, and pass them on to the recogniser."""
        held = Frames(np.zeros((0, FRAME), np.float32), *np.zeros((2, 0), np.float32))
        for block in detected:
            held = Frames(*map(np.concatenate, zip(held, block, strict=True)))
            while len(held.speech) > PAGE:
                self._add(held.samples[: PAGE + 1], held.speech[:PAGE], held.gains[: PAGE + 1])
                held = Frames(*(values[PAGE:] for values in held))
            yield block
        if len(held.speech):
            self._add(np.pad(held.samples, ((0, 1), (0, 0))), held.speech, np.append(held.gains, 1))
        self._is_done = True

    def finish(self, source: Source, sentences: Sequence[Seconds] = ()) -> AudioAnalysis:
        """Return the analysis. The source is read only if `observe` has not been through it all.

        Speakers are told apart far better with the times at which `sentences` start.
        """
        if not self._is_done:
            for _ in self.observe(detect_speech(read_audio(programme_sound(source)))):
                pass
        nobody = Speakers("", [], np.zeros((0, 0)))
        return AudioAnalysis(
            classes.stretches(np.concatenate(self._cells), self._count * FRAME_SECONDS),
            self._diariser.finish(sentences) if self._diariser else nobody,
            Fingerprint(np.concatenate(self._peaks)),
            self._is_quiet,
        )

    def _add(self, frames: Samples, odds: Samples, gains: Samples) -> None:
        """A spectrum spans two frames, so there is one more of those than of `odds`."""
        # Silence, noise and repeats are judged as they were recorded.
        recorded = (frames / gains[:, None].astype(np.float32)).ravel()
        spectra = rfft(sliding_window_view(recorded, 2 * FRAME)[::FRAME] * _TAPER)
        power = spectra.real**2 + spectra.imag**2
        levels = 10 * np.log10(power[:, : FRAME // 2] + 1e-12)
        is_speech = np.convolve(odds > SPEECH, np.ones(3))[1:-1] > 0
        self._cells.append(classes.measure(power, levels, is_speech))
        self._peaks.append(peaks_in(levels, self._count))
        if self._diariser:
            self._diariser.add(frames[:-1][is_speech], self._count + np.flatnonzero(is_speech))
        quiet = np.convolve(is_speech & (gains[:-1] > QUIET), np.ones(2 * QUIET_FRAMES))
        self._is_quiet |= bool(quiet.max() > QUIET_FRAMES)
        self._count += len(odds)
