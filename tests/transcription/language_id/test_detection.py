import numpy as np
import pytest

from tests.support import media
from transcription.language_id.detection import detect_language, name_language
from transcription.languages.names import CODES
from transcription.recognisers.output import FixedOutput
from transcription.words import Word, untimed


@pytest.mark.slow
def test_the_main_language_is_that_of_most_of_the_speech_and_not_of_the_first(tmp_path):
    samples = np.concatenate([*[media.spanish()] * 3, media.audio("monday-morning")])

    assert detect_language(media.write(tmp_path / "a.wav", samples)) == "en"


@pytest.mark.parametrize(
    ("as_english", "as_swedish", "expected"), [(0.7, 0.2, "en"), (0.4, 0.7, "sv")]
)
def test_an_accent_is_not_taken_for_its_language(as_english, as_swedish, expected):
    class Detector:
        def infer(self, chunks, language, with_alternatives):
            return [
                FixedOutput(None, [Word("a", 0, 1, as_english if language == "en" else as_swedish)])
            ]

    probabilities = 0.8 * np.equal(CODES, "sv") + 0.2 * np.equal(CODES, "en")

    assert name_language(None, probabilities, Detector()) == expected


@pytest.mark.parametrize(
    ("text", "acoustic", "expected"),
    [
        ("Kerajaan akan membina hospital kerana penduduk tiada kereta dan wang.", "id", "ms"),
        ("Pemerintah bisa membangun kantor karena warga butuh mobil dan uang.", "ms", "id"),
        ("Dia ada di sana.", "ms", "ms"),
        ("Dia ada di sana.", "id", "id"),
    ],
)
def test_malay_and_indonesian_are_told_apart_by_their_words(text, acoustic, expected):
    class Detector:
        def infer(self, chunks, language, with_alternatives):
            return [FixedOutput(None, untimed(text))]

    probabilities = np.where(np.isin(CODES, ["ms", "id"]), 0.1, 0) + 0.8 * np.equal(CODES, acoustic)

    assert name_language(None, probabilities, Detector()) == expected


def test_the_language_is_detected():
    assert detect_language(media.MATERIAL / "monday-morning.opus") == "en"
