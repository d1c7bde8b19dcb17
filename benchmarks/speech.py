"""Recordings with their acoustic passes, which are kept between runs."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile

from transcription.audio import RATE
from transcription.audio.mixing import read_audio
from transcription.recognisers.output import AcousticOutput
from transcription.recognisers.saved_pass import read_pass, write_pass
from transcription.runtime.cache import built_once, cache_path
from transcription.transcriber import Transcriber


def samples_of(paths: Iterable[Path]) -> np.ndarray:
    return np.concatenate([block for path in paths for block in read_audio(path)])


def with_babble(speech: np.ndarray, data: Path, decibels: float) -> np.ndarray:
    babble = np.resize(samples_of(sorted(data.glob("noise/babble-*"))), len(speech))
    return speech + babble * speech.std() / babble.std() * 10 ** (-decibels / 20)


def kept_pass(
    transcriber: Transcriber, model: str, path: Path, data: Path, babble: float | None = None
) -> list[list[AcousticOutput]]:
    def build(folder: Path) -> None:
        source = path
        if babble is not None:
            source = folder / "noisy.wav"
            soundfile.write(source, with_babble(samples_of([path]), data, babble), RATE, "FLOAT")
        with (folder / "pass.zip").open("wb") as file:
            list(write_pass(transcriber.acoustic_pass(source), file))
        (folder / "noisy.wav").unlink(missing_ok=True)

    key = cache_path("benchmarks", model, path.name, path.stat().st_size, babble)
    with (built_once(key, build) / "pass.zip").open("rb") as file:
        return list(read_pass(file, transcriber.recogniser))
