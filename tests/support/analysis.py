"""Analyse sounds that are put together from parts."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.support import media
from transcription.audio import RATE
from transcription.sounds.analyser import AudioAnalyser


def analyse(*parts, encoder=None, codec="pcm_s16le", name="a.wav", sentences=()):
    with TemporaryDirectory() as folder:
        path = media.write(Path(folder, name), np.concatenate(parts), codec)
        return AudioAnalyser(encoder).finish(path, sentences)


def cut(bulletin, start, end):
    return media.audio(bulletin)[int(start * RATE) : int(end * RATE)].copy()
