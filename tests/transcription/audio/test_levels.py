import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import media
from tests.support.media import WHISPER
from tests.support.passes import transcriber
from transcription.audio import RATE
from transcription.audio.chunks import speech_chunks
from transcription.audio.levels import levelled
from transcription.audio.vad import detect_speech
from transcription.words import text_of

SIZE = 10 * RATE
TIME = np.arange(SIZE) / RATE


def speech():
    return media.audio("monday-morning")[:SIZE]


def level(*blocks):
    return np.concatenate(list(levelled([block.astype(np.float32) for block in blocks])))


def decibels(samples):
    return 20 * np.log10(samples.std())


def test_speech_at_a_usual_level_stays_as_it_is():
    assert decibels(level(speech())[:SIZE] - speech() + 1e-9 * TIME) < decibels(speech()) - 25


@pytest.mark.parametrize("down", [30, 50])
def test_a_quiet_guest_is_raised_from_the_first_second(down):
    guest = level(speech(), speech() * 10 ** (-down / 20))[SIZE:]

    assert decibels(guest[RATE // 4 : RATE]) > decibels(speech()[RATE // 4 : RATE]) - 15


@settings(max_examples=15)
@given(st.lists(st.integers(1, SIZE - 1), max_size=6))
def test_the_result_does_not_depend_on_the_blocks(cuts):
    samples = speech() * np.where(TIME < 4, 1, 0.01)

    assert np.allclose(level(*np.split(samples, sorted(cuts))), level(samples), atol=0.01)


@pytest.mark.parametrize("down", [0, 30, 50, 200])
@pytest.mark.parametrize(
    "make",
    [
        lambda: 0.1 * np.random.default_rng(0).standard_normal(SIZE),
        lambda: 0.3 * np.sin(2000 * np.pi * TIME),
        lambda: media.music(10),
    ],
    ids=["hiss", "tone", "music"],
)
def test_what_is_not_speech_is_not_made_into_speech(make, down):
    samples = (make() * 10 ** (-down / 20)).astype(np.float32)

    assert list(speech_chunks(detect_speech([samples]), 30)) == []


def recognised(folder, samples):
    return transcriber(WHISPER).transcribe(media.write(folder / "a.wav", samples))


@pytest.fixture(scope="module")
def loud_words(tmp_path_factory):
    return recognised(tmp_path_factory.mktemp("loud"), media.phrases("monday-morning", 0, 3))


@pytest.mark.parametrize(
    "gains",
    [lambda time: 10 ** (-50 / 20), lambda time: np.where(time < 0.4, 1, 10 ** (-30 / 20))],
    ids=["a quiet transfer", "a quiet guest"],
)
def test_quiet_speech_gets_the_same_words(tmp_path, loud_words, gains):
    loud = media.phrases("monday-morning", 0, 3)

    words = recognised(tmp_path, loud * gains(np.linspace(0, 1, len(loud))))

    assert media.errors_against(text_of(loud_words), words).rate < 0.1
