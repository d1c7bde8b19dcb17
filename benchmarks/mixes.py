"""Audio whose truth is known, cut and mixed from the VOA stories."""

import random

import numpy as np
from scipy import signal

from benchmarks.common import manifest
from transcription.audio import RATE
from transcription.audio.mixing import read_audio
from transcription.audio.vad import detect_speech
from transcription.sounds.analyser import AudioAnalyser


def samples_of(path):
    return np.concatenate(list(read_audio(path)))


def stories(data):
    return [
        row | {"samples": samples_of(row["path"])} for row in manifest(data / "speech/voa-stories")
    ]


def analyse(samples, encoder=None, sentences=()):
    analyser = AudioAnalyser(encoder)
    for _ in analyser.observe(
        detect_speech(np.array_split(samples, len(samples) // (10 * RATE) + 1))
    ):
        pass
    return analyser.finish(None, sentences)


def conversation(own, seconds, seed):
    """Turns of 3 to 15 s, cut anywhere. Returns the samples and (start, end, reader) of each."""
    draw, reached, parts, turns = random.Random(seed), [0] * len(own), [], []
    while not turns or turns[-1][1] < seconds:
        length = round(draw.uniform(3, 15) * RATE)
        left = [n for n, story in enumerate(own) if reached[n] + length <= len(story["samples"])]
        others = [n for n in left if not turns or own[n]["reader"] != turns[-1][2]]
        if not left:
            break
        n = draw.choice(others or left)
        parts.append(own[n]["samples"][reached[n] : reached[n] + length])
        reached[n] += length
        start = turns[-1][1] if turns else 0
        turns.append((start, start + length / RATE, own[n]["reader"]))
    return np.concatenate(parts), turns


def at_level(other, speech, below):
    """`other`, scaled to be `below` dB under the speech."""
    return other * (speech.std() / other.std() * 10 ** (-below / 20))


def by_telephone(samples):
    band = signal.butter(6, (300, 3400), "bandpass", fs=RATE, output="sos")
    return signal.resample_poly(signal.sosfilt(band, samples)[::2], 2, 1).astype(np.float32)
