"""Real models on synthetic speech."""

import numpy as np
import pytest

from tests.support import media
from tests.support.media import WAV2VEC2, WHISPER
from tests.support.passes import (
    BULLETIN,
    plain_words,
    transcriber,
)
from transcription.audio import RATE
from transcription.words import text_of

each_model = pytest.mark.parametrize("model", [WHISPER, WAV2VEC2])


@each_model
@pytest.mark.slow
def test_words_start_where_the_silences_end(model):
    words = plain_words(model, "greedy")

    for start, _ in media.phrase_spans(BULLETIN):
        assert min(abs(word.start - start / RATE) for word in words) < 0.25


@each_model
def test_silence_and_music_give_no_words_and_keep_the_clock(model, tmp_path):
    start, end = media.phrase_spans("tuesday-evening")[2]
    speech = media.audio("tuesday-evening")[start:end]
    parts = [media.silence(20), media.music(30), media.silence(1), speech, media.music(20)]

    words = transcriber(model).transcribe(media.write(tmp_path / "a.wav", np.concatenate(parts)))

    assert len(words) == len("The ferry strike is over.".split())
    assert words[0].start == pytest.approx(51, abs=0.25)


@each_model
def test_output_has_sentences_capitals_and_digits(model):
    text = text_of(plain_words(model, "trigram-oov"))

    assert ". The " in text
    assert "Saturday" in text
    assert any(map(str.isdigit, text))
