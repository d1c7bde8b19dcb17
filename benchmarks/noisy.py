"""The development speech with babble, noise or music added: 43 minutes of it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.natural import Speech, natural_speech, studio_speech
from benchmarks.speech import samples_of
from transcription.audio import RATE
from transcription.runtime.cache import built_once, cache_path

# A recording, what is added to it, and by how many decibels the speech is louder.
MIXES = [
    ("call-3", "babble", 10),
    ("call-3", "babble", 5),
    ("call-3", "noise", 0),
    ("call-3", "music", 0),
    ("as20210301a1", "babble", 5),
    ("as20210301a2", "noise", 0),
    ("as20210303a1", "babble", 0),
    ("as20210303a4", "music", 0),
    ("biden_town_hall_part7", "babble", 5),
    ("biden_town_hall_part7", "noise", 5),
    ("biden_town_hall_part6", "music", 5),
    ("call-5", "babble", 10),
    ("call-5", "music", 0),
    ("call-2", "noise", 0),
    ("as20210314a2", "babble", 0),
    ("as20210314a2", "music", 5),
    ("as20210320a1", "babble", 5),
]


def noisy_speech(data: Path) -> list[Speech]:
    clean = {one.path.stem: one for one in natural_speech(data) + studio_speech(data)}
    return [
        replace(clean[name], path=_mixed(clean[name].path, data, kind, decibels))
        for name, kind, decibels in MIXES
    ]


def _mixed(path: Path, data: Path, kind: str, decibels: int) -> Path:
    name = f"{path.stem}+{kind}-{decibels}dB.wav"

    def build(folder: Path) -> None:
        speech = samples_of([path])
        added = np.resize(samples_of(sorted(data.glob(f"noise/{kind}*"))), len(speech))
        mix = speech + added * speech.std() / added.std() * 10 ** (-decibels / 20)
        soundfile.write(folder / name, mix / max(np.abs(mix).max(), 1), RATE)

    return built_once(cache_path("benchmarks", name, path.stat().st_size), build) / name
