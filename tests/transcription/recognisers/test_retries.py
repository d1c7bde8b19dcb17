import numpy as np
import pytest

from tests.support import media
from tests.support.media import WHISPER
from tests.support.passes import transcriber
from transcription.audio import RATE
from transcription.recognisers.whisper.output import WhisperOutput
from transcription.recognisers.whisper.recogniser import WhisperRecogniser
from transcription.words import text_of


@pytest.fixture(scope="module")
def speech():
    return media.phrases("monday-morning", 0, 3)


def spoil_whisper(monkeypatch, is_spoilt, confidence=None):
    """Make Whisper leave some words out or, given a confidence, only guess them."""
    infer = WhisperRecogniser.infer

    def spoilt(output):
        for word, placed in zip(output.words, output.timeline.place(output.words), strict=True):
            if not is_spoilt(placed, output.timeline):
                yield word
            elif confidence:
                yield word._replace(confidence=confidence)

    def infer_worse(*arguments):
        return [WhisperOutput(one.timeline, list(spoilt(one)), []) for one in infer(*arguments)]

    monkeypatch.setattr(WhisperRecogniser, "infer", infer_worse)


@pytest.mark.parametrize("seconds", [5, pytest.param(15, marks=pytest.mark.slow)])
def test_a_skipped_opening_is_recognised_again(tmp_path, monkeypatch, seconds):
    path = media.write(tmp_path / "a.wav", media.phrases("monday-morning", 0, 4)[: seconds * RATE])
    spoil_whisper(monkeypatch, lambda word, timeline: word.start < 2 and timeline.seconds > 4)

    found = transcriber(WHISPER).recognise(path)

    assert text_of(found.words).lower().startswith("good morning")
    assert found.gaps == []


@pytest.mark.parametrize(
    "confidence", [None, pytest.param(0.05, marks=pytest.mark.slow)], ids=["skipped", "guessed"]
)
@pytest.mark.slow
def test_speech_that_is_never_made_out_is_a_gap(tmp_path, speech, monkeypatch, confidence):
    start, end = np.divide(media.phrase_spans("monday-morning")[2], RATE)
    spoil_whisper(monkeypatch, lambda word, _: start - 0.3 < word.start < end, confidence)

    found = transcriber(WHISPER).recognise(media.write(tmp_path / "a.wav", speech))

    assert found.gaps == [(pytest.approx(start, abs=0.8), pytest.approx(end, abs=0.8), "")]
