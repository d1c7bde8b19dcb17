"""Stretches in another language than the recording's."""

import io
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from tests.support import media
from tests.support.media import WAV2VEC2, WHISPER
from tests.support.passes import transcriber
from transcription.audio import RATE
from transcription.recognisers import catalogue
from transcription.recognisers.saved_pass import read_pass, write_pass
from transcription.recognisers.whisper.recogniser import WhisperRecogniser
from transcription.words import text_of


@pytest.fixture(scope="module", autouse=True)
def _one_model_for_spanish():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(catalogue.MODELS, "es", [WHISPER])
        yield


class Bilingual(NamedTuple):
    path: Path
    # When the Spanish starts and ends.
    start: float
    end: float


@pytest.fixture(scope="module")
def bilingual(tmp_path_factory, _one_model_for_spanish):
    before, spanish = media.phrases("monday-morning", 0, 4), media.spanish()
    samples = np.concatenate([before, spanish, media.phrases("monday-evening", 1, 3)])
    path = media.write(tmp_path_factory.mktemp("sound") / "a.wav", samples)
    return Bilingual(path, len(before) / RATE, (len(before) + len(spanish)) / RATE)


@pytest.fixture(scope="module", params=[WHISPER, pytest.param(WAV2VEC2, marks=pytest.mark.slow)])
def model(request):
    return request.param


@pytest.fixture(scope="module")
def batches(model, bilingual):
    return list(transcriber(model).acoustic_pass(bilingual.path, with_alternatives=False))


@pytest.fixture(scope="module")
def recognition(model, batches):
    return transcriber(model).decode(batches)


def text_in(code, words):
    return text_of(word for word in words if word.language == code).lower()


def test_a_foreign_clip_is_found_where_it_is(recognition, bilingual):
    (stretch,) = recognition.foreign

    assert stretch.language == "es"
    assert stretch.start == pytest.approx(bilingual.start, abs=0.6)
    assert stretch.end == pytest.approx(bilingual.end, abs=0.6)


def test_a_foreign_clip_is_transcribed_in_its_own_language(recognition):
    assert "el gobierno ha anunciado" in text_in("es", recognition.words)
    assert "election" not in text_in("", recognition.words)
    assert recognition.gaps == []


def test_the_speech_around_a_foreign_clip_stays_in_the_main_language(recognition):
    assert "good morning" in text_in("", recognition.words)
    assert "trains" in text_in("", recognition.words)


def test_another_model_is_named_only_if_it_was_needed(recognition, model):
    assert list(recognition.models) == ([] if model == WHISPER else ["es"])


@pytest.mark.slow
def test_a_wrong_main_language_translates_nothing(bilingual):
    words = transcriber(WHISPER, "es").transcribe(bilingual.path)

    assert "good morning" in text_in("en", words)
    assert "gobierno" in text_in("", words)


@pytest.mark.slow
def test_a_clip_that_begins_at_the_end_of_a_batch_is_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(WhisperRecogniser, "batch_size", 2)
    monkeypatch.setattr(WhisperRecogniser, "longest_chunk", 12)
    before = media.phrases("monday-morning", 0, 5)
    path = media.write(tmp_path / "a.wav", np.concatenate([before, media.spanish()]))

    ((start, end, _),) = transcriber(WHISPER).recognise(path).foreign

    assert start == pytest.approx(len(before) / RATE, abs=0.6)
    assert end - start == pytest.approx(len(media.spanish()) / RATE, abs=1)


@pytest.mark.slow
def test_a_clip_whose_model_does_not_load_is_marked_and_has_no_words(bilingual, monkeypatch):
    monkeypatch.setitem(catalogue.MODELS, "es", ["missing.nemo"])
    path, start, end = bilingual

    found = transcriber(WAV2VEC2).recognise(path)

    assert found.gaps == [(pytest.approx(start, abs=0.6), pytest.approx(end, abs=0.9), "es")]
    assert not [word for word in found.words if start + 0.3 < word.start < end - 0.6]
    assert "missing.nemo" in found.faults["es"]


def test_a_saved_pass_keeps_the_foreign_words(model, batches, recognition):
    own, file = transcriber(model), io.BytesIO()

    list(write_pass(batches, file))

    assert own.decode(read_pass(file, own.recogniser)) == recognition
