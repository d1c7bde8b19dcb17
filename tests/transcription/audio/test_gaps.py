import numpy as np
import pytest

from transcription.audio.chunks import Timeline
from transcription.audio.gaps import gaps_in
from transcription.words import Word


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
