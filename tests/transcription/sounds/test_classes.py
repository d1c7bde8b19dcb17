from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import signal

from tests.support import media
from tests.support.analysis import analyse, cut
from transcription.audio import RATE
from transcription.diarisation.speaker_encoders import speaker_encoder


def commonest(analysis):
    seconds = Counter()
    for start, end, *label in analysis.stretches:
        seconds[" ".join(label).strip()] += end - start
    return seconds.most_common(1)[0][0]


def hiss(seconds, level):
    return (level * np.random.default_rng(0).standard_normal(seconds * RATE)).astype(np.float32)


def test_silence_has_no_speakers_and_no_fingerprint():
    analysis = analyse(media.silence(3), encoder=speaker_encoder())

    assert analysis.speakers.turns == []
    assert len(analysis.fingerprint.peaks) == 0
    assert analysis.stretches == [(0, pytest.approx(3, abs=0.04), "silence", "")]


def test_sounds_follow_one_another_on_the_timeline():
    analysis = analyse(
        cut("monday-morning", 0, 10), media.music(8), media.silence(6), hiss(8, 0.02)
    )

    long = [stretch for stretch in analysis.stretches if stretch.end - stretch.start > 3]
    assert [stretch.sound for stretch in long] == ["speech", "music", "silence", "noise"]
    assert all(before.end == after.start for before, after in pairwise(analysis.stretches))


@pytest.mark.parametrize(
    "condition, spoil",
    [
        ("clean", lambda speech: speech),
        ("noise", lambda speech: speech + hiss(20, 0.025)),
        ("music", lambda speech: speech + media.music(20) / 2),
        (
            "telephone",
            lambda speech: signal.sosfilt(
                signal.butter(8, (300, 3400), "bandpass", fs=RATE, output="sos"), speech
            ),
        ),
    ],
)
def test_speech_gets_its_condition(condition, spoil):
    assert commonest(analyse(spoil(cut("monday-morning", 0, 20)))) == f"speech {condition}"
