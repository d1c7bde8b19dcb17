import numpy as np
import pytest

from tests.support import media
from transcription.errors import ModelError
from transcription.recognisers.base import sample_speech
from transcription.recognisers.catalogue import load_recogniser
from transcription.recognisers.whisper.decoding import _repeated_tail
from transcription.recognisers.whisper.features import log_mel
from transcription.recognisers.whisper.timing import word_spans


@pytest.fixture(scope="module")
def checkpoint():
    return load_recogniser(media.WHISPER).checkpoint


def test_features_match_transformers(checkpoint):
    from transformers import WhisperFeatureExtractor

    theirs = WhisperFeatureExtractor()(sample_speech(), sampling_rate=16000).input_features[0]

    assert np.abs(log_mel(sample_speech(), checkpoint.filters) - theirs).max() < 1e-3


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", " It's $7.3 billion - or more.", ["It's", "$7.3", "billion -", "or", "more."]),
        ("es", " ¿Qué pasó?", ["¿Qué", "pasó?"]),
        ("es", " Hola. ¿ Qué pasó?", ["Hola.", "¿ Qué", "pasó?"]),
        ("en", " ...", []),
    ],
)
def test_tokens_group_into_words(checkpoint, language, text, expected):
    tokens = checkpoint.tokenizer.encode(text, add_special_tokens=False).ids

    spans = word_spans([*tokens, checkpoint.end], checkpoint, language)

    assert [checkpoint.text(tokens[a:b]).strip() for a, b in spans] == expected


def test_a_script_without_spaces_splits_between_whole_characters(checkpoint):
    tokens = checkpoint.tokenizer.encode("今天鑫的新闻。", add_special_tokens=False).ids

    words = [checkpoint.text(tokens[a:b]) for a, b in word_spans(tokens, checkpoint, "zh")]

    assert "".join(words) == "今天鑫的新闻。"
    assert len(words) > 2


def test_a_language_that_the_model_lacks_is_named(checkpoint):
    with pytest.raises(ModelError, match="yue"):
        checkpoint.prompt("yue")


def test_a_loop_is_caught_and_an_echo_is_not():
    assert _repeated_tail([9, *[1, 2, 3] * 7]) > 0
    assert _repeated_tail([9, 1, 2, 3, 1, 2, 3]) == 0
