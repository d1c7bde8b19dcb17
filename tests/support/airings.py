"""Real fingerprints for recordings whose words a test makes up."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from bnsite.archive.models import Peaks
from bnsite.workflows.derived import schedule
from tests.support import media
from transcription.audio import RATE
from transcription.sounds.analyser import AudioAnalyser

ADVERT_SECONDS = 6


@cache
def _fingerprint(bulletin, start):
    end, own = start + ADVERT_SECONDS, media.audio(bulletin)[20 * RATE :]
    advert = media.audio("tuesday-evening")[40 * RATE :][: (end - start) * RATE]
    samples = np.concatenate([own[: start * RATE], advert, own[end * RATE :][: 8 * RATE]])
    with tempfile.TemporaryDirectory() as folder:
        path = media.write(Path(folder) / "airing.wav", samples)
        return AudioAnalyser(None).finish(path).fingerprint.pack()


def give_sound(recording, bulletin, advert_at=8):
    """Give a recording the fingerprint of a bulletin that has the advert in it."""
    Peaks.objects.create(recording=recording, packed=_fingerprint(bulletin, advert_at))
    schedule(recording.collection)
    return recording
