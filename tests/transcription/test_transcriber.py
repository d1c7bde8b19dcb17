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
from transcription.language_id.foreign import ForeignSpeech
from transcription.recognisers.output import FixedOutput
from transcription.words import text_of

each_model = pytest.mark.parametrize(
    "model", [WHISPER, pytest.param(WAV2VEC2, marks=pytest.mark.slow)]
)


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


def test_a_resumed_pass_has_the_batches_of_an_unbroken_one(monkeypatch):
    own = transcriber(WHISPER)
    monkeypatch.setattr(own.recogniser, "longest_chunk", 10)
    monkeypatch.setattr(own.recogniser, "batch_size", 2)
    monkeypatch.setattr(ForeignSpeech, "candidate_languages", lambda _, some: [[""]] * len(some))
    monkeypatch.setattr(ForeignSpeech, "separate", lambda _, some, codes: (some, []))
    monkeypatch.setattr(
        "transcription.transcriber.with_retries", lambda some, _: [s[1] for s in some]
    )

    def infer(chunks, *_):
        return [FixedOutput(chunk.timeline) for chunk in chunks]

    def ends(after):
        batches = own.acoustic_pass(media.MATERIAL / f"{BULLETIN}.opus", after=after)
        return [[output.timeline.end for output in batch] for batch in batches]

    monkeypatch.setattr(own.recogniser, "infer", infer)
    first, second, *rest = ends(0)

    assert ends(first[-1]) == [second, *rest]
    # A pass that stopped here had held its second chunk back for the next batch.
    assert ends(first[0]) == [[first[1], *second], *rest]
