"""Every word that was said, in its own language, and none that was not."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import media
from tests.support.media import WAV2VEC2, WHISPER
from transcription.audio import RATE
from transcription.audio.chunks import Timeline
from transcription.audio.gaps import gaps_in
from transcription.language_id.detection import detect_language, name_language
from transcription.languages import get_language
from transcription.languages.names import CODES
from transcription.recognisers import catalogue
from transcription.recognisers.catalogue import load_recogniser
from transcription.recognisers.output import FixedOutput
from transcription.recognisers.saved_pass import read_pass, write_pass
from transcription.recognisers.whisper.output import WhisperOutput
from transcription.recognisers.whisper.recogniser import WhisperRecogniser
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber
from transcription.transcripts.passages import passages
from transcription.words import Stretch, Word, text_of, untimed


@pytest.fixture(autouse=True)
def _one_model_for_spanish(monkeypatch):
    monkeypatch.setitem(catalogue.MODELS, "es", [WHISPER])


def transcriber(model=WHISPER, code="en"):
    recogniser = load_recogniser(model)
    return Transcriber(recogniser, Knowledge(get_language(code), recogniser.weights), "greedy")


@pytest.fixture(scope="module")
def english():
    return media.phrases("monday-morning", 0, 4)


@pytest.fixture(scope="module")
def bilingual(tmp_path_factory, english):
    """A path, and when its Spanish starts and ends."""
    parts = [english, media.spanish(), media.phrases("monday-evening", 1, 3)]
    path = media.write(tmp_path_factory.mktemp("sound") / "a.wav", np.concatenate(parts))
    return path, len(english) / RATE, (len(english) + len(parts[1])) / RATE


def said_in(code, words):
    return text_of(word for word in words if word.language == code).lower()


@pytest.mark.parametrize("model", [WHISPER, WAV2VEC2])
def test_a_foreign_clip_is_transcribed_in_its_own_language(bilingual, model):
    path, start, end = bilingual

    found = transcriber(model).recognise(path)

    assert found.foreign == [(pytest.approx(start, abs=0.6), pytest.approx(end, abs=0.6), "es")]
    assert "el gobierno ha anunciado" in said_in("es", found.words)
    assert "good morning" in said_in("", found.words)
    assert "trains" in said_in("", found.words)
    assert list(found.models) == ([] if model == WHISPER else ["es"])
    assert "election" not in said_in("", found.words)
    assert found.gaps == []


def test_a_wrong_main_language_translates_nothing(bilingual):
    words = transcriber(code="es").transcribe(bilingual[0])

    assert "good morning" in said_in("en", words)
    assert "gobierno" in said_in("", words)


def test_the_main_language_is_that_of_most_of_the_speech_and_not_of_the_first(tmp_path):
    samples = np.concatenate([*[media.spanish()] * 3, media.audio("monday-morning")])

    assert detect_language(media.write(tmp_path / "a.wav", samples)) == "en"


@pytest.mark.parametrize(
    ("as_english", "as_swedish", "expected"), [(0.7, 0.2, "en"), (0.4, 0.7, "sv")]
)
def test_an_accent_is_not_taken_for_its_language(as_english, as_swedish, expected):
    class Detector:
        def infer(self, chunks, language, alternatives):
            return [
                FixedOutput(None, [Word("a", 0, 1, as_english if language == "en" else as_swedish)])
            ]

    probabilities = 0.8 * np.equal(CODES, "sv") + 0.2 * np.equal(CODES, "en")

    assert name_language(None, probabilities, Detector()) == expected


def test_a_clip_that_begins_at_the_end_of_a_batch_is_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(WhisperRecogniser, "batch_size", 2)
    monkeypatch.setattr(WhisperRecogniser, "longest_chunk", 12)
    before = media.phrases("monday-morning", 0, 5)
    path = media.write(tmp_path / "a.wav", np.concatenate([before, media.spanish()]))

    ((start, end, _),) = transcriber().recognise(path).foreign

    assert start == pytest.approx(len(before) / RATE, abs=0.6)
    assert end - start == pytest.approx(len(media.spanish()) / RATE, abs=1)


def test_a_clip_whose_model_does_not_load_is_marked_and_has_no_words(bilingual, monkeypatch):
    monkeypatch.setitem(catalogue.MODELS, "es", ["missing.nemo"])
    path, start, end = bilingual

    found = transcriber(WAV2VEC2).recognise(path)

    assert found.gaps == [(pytest.approx(start, abs=0.6), pytest.approx(end, abs=0.9), "es")]
    assert not [word for word in found.words if start + 0.3 < word.start < end - 0.6]
    assert "missing.nemo" in found.faults["es"]


def test_a_kept_pass_keeps_the_foreign_words(bilingual):
    own, file = transcriber(), io.BytesIO()

    new = own.decode(write_pass(own.acoustic_pass(bilingual[0]), file))

    assert own.decode(read_pass(file, own.recogniser)) == new


@pytest.mark.parametrize(
    ("text", "by_ear", "expected"),
    [
        ("Kerajaan akan membina hospital kerana penduduk tiada kereta dan wang.", "id", "ms"),
        ("Pemerintah bisa membangun kantor karena warga butuh mobil dan uang.", "ms", "id"),
        ("Dia ada di sana.", "ms", "ms"),
        ("Dia ada di sana.", "id", "id"),
    ],
)
def test_malay_and_indonesian_are_told_apart_by_their_words(text, acoustic, expected):
    class Detector:
        def infer(self, chunks, language, alternatives):
            return [FixedOutput(None, untimed(text))]

    probabilities = np.where(np.isin(CODES, ["ms", "id"]), 0.1, 0) + 0.8 * np.equal(CODES, acoustic)

    assert name_language(None, probabilities, Detector()) == expected


@pytest.mark.parametrize(
    "gains",
    [lambda time: 10 ** (-50 / 20), lambda time: np.where(time < 0.4, 1, 10 ** (-30 / 20))],
    ids=["a quiet transfer", "a quiet guest"],
)
def test_quiet_speech_gets_the_same_words(tmp_path, english, gains):
    quiet = english * gains(np.linspace(0, 1, len(english)))
    loud = transcriber().transcribe(media.write(tmp_path / "loud.wav", english))

    words = transcriber().transcribe(media.write(tmp_path / "quiet.wav", quiet))

    assert media.errors_against(text_of(loud), words).rate < 0.1


def mishearing(monkeypatch, is_misheard, confidence=None):
    """Make Whisper leave some words out or, given a confidence, only guess them."""
    hear = WhisperRecogniser.infer

    def spoilt(output):
        for word, placed in zip(output.words, output.timeline.place(output.words), strict=True):
            if not is_misheard(placed, output.timeline):
                yield word
            elif confidence:
                yield word._replace(confidence=confidence)

    def hear_worse(*arguments):
        return [WhisperOutput(one.timeline, list(spoilt(one)), []) for one in hear(*arguments)]

    monkeypatch.setattr(WhisperRecogniser, "infer", hear_worse)


@pytest.mark.parametrize("seconds", [5, 15])
def test_a_skipped_opening_is_heard_again(tmp_path, english, monkeypatch, seconds):
    path = media.write(tmp_path / "a.wav", english[: seconds * RATE])
    mishearing(monkeypatch, lambda word, timeline: word.start < 2 and timeline.seconds > 4)

    found = transcriber().recognise(path)

    assert text_of(found.words).lower().startswith("good morning")
    assert found.gaps == []


@pytest.mark.parametrize("confidence", [None, 0.05], ids=["skipped", "guessed"])
def test_speech_that_is_never_made_out_is_a_gap(tmp_path, english, monkeypatch, confidence):
    start, end = np.divide(media.phrase_spans("monday-morning")[2], RATE)
    mishearing(monkeypatch, lambda word, _: start - 0.3 < word.start < end, confidence)

    found = transcriber().recognise(media.write(tmp_path / "a.wav", english))

    assert found.gaps == [(pytest.approx(start, abs=0.8), pytest.approx(end, abs=0.8), "")]


def test_a_word_that_is_stretched_over_skipped_speech_does_not_hide_it():
    #  speech  0 ==================== 10
    #  words   [a][b...........][c][d]
    timeline = Timeline(np.arange(312), np.ones(312))
    words = [
        Word("a", 0, 0.5, 1),
        Word("b", 0.5, 9, 1),
        Word("c", 9, 9.5, 1),
        Word("d", 9.5, 10, 1),
    ]

    assert gaps_in(words, timeline) == [
        (pytest.approx(1.1, abs=0.1), pytest.approx(8.8, abs=0.1), "")
    ]


@given(st.lists(st.tuples(st.sampled_from(["", "es", "gap"]), st.sampled_from("AB"))))
def test_passages_hold_each_word_and_gap_once_and_in_order(items):
    words = [Word("a", n, n + 1, 1, language=c) for n, (c, _) in enumerate(items) if c != "gap"]
    gaps = [Stretch(n, n + 1) for n, (code, _) in enumerate(items) if code == "gap"]

    found = passages(words, [name for code, name in items if code != "gap"], gaps)

    starts = [item.start for one in found for item in one.words or [one.gap]]
    assert starts == list(range(len(items)))
    assert all(items[w.start] == (one.language, one.speaker) for one in found for w in one.words)
