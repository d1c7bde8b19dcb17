import re

from transcription.formats.rttm import SpeakerTurn
from transcription.scoring.speakers import speaker_errors
from transcription.words import Word


def turns_of(*drawings):
    """Each character is a second, and each letter a speaker."""
    runs = (run for drawing in drawings for run in re.finditer(r"(\w)\1*", drawing))
    return [SpeakerTurn(run.start(), run.end(), run[1]) for run in runs]


def test_speech_is_missed_added_or_confused_under_the_best_pairing_of_names():
    reference = turns_of("aaaabbbb  ")
    hypothesis = turns_of(" xxxxxyyy ")

    errors = speaker_errors(reference, hypothesis, collar=0)

    assert errors.rates == {"missed": 1 / 8, "false_alarm": 1 / 8, "confusion": 2 / 8, "der": 0.5}


def test_the_collar_is_on_each_side_of_a_change():
    assert speaker_errors(turns_of("aaaabbbb"), turns_of("xxxxxyyy"), collar=1).der == 0


def test_where_two_speak_a_word_may_be_eithers_and_outside_any_turn_it_is_not_scored():
    reference = turns_of("aaaa   ", "  bbbb ")
    words = [(Word("w", n, n + 1, 1), speaker) for n, speaker in enumerate("xxxyyxx")]

    errors = speaker_errors(reference, [], words)

    assert errors.words == 6
    assert errors.wrong_words == 1
