from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transcription.errors import InputError
from transcription.formats.rttm import SpeakerTurn, read_rttm, turns_in, write_rttm
from transcription.words import Word


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("SPEAKER a 1 0.5 2 <NA> <NA> Ana <NA> <NA>", "Ana"),
        ("speaker\ta\t1\t0,5\t2\t<NA>\t<NA>\tAna", "Ana"),
        ("SPEAKER a 1 0.5 2 <NA> <NA> Ana Brask 0.9 <NA>", "Ana Brask"),
        ("SPEAKER a 1 0.5 2 <NA> <NA> Speaker 2 <NA> <NA>", "Speaker 2"),
        ("SPEAKER a 1 0.5 2 <NA> <NA> 7 <NA>", "7"),
        ("SPEAKER a 1 0.5 2 <NA> <NA> Speaker 2 <NA>", "Speaker 2"),
    ],
)
def test_a_turn_is_read_as_different_programs_write_it(line, name):
    others = [";; comment", "", "SPKR-INFO a 1 <NA> <NA> <NA> unknown Ana <NA> <NA>"]

    assert read_rttm([*others, line]) == {"a": [(0.5, 2.5, name)]}


def test_a_files_name_may_hold_spaces():
    line = "SPEAKER evening news 2 1 0.5 2 <NA> <NA> Ana <NA> <NA>"

    assert read_rttm([line]) == {"evening news 2": [(0.5, 2.5, "Ana")]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Good evening.", "line 1 is not “SPEAKER file"),
        ("SPEAKER a 1 0.5 -2 <NA> <NA> Ana", "line 1 has “-2” where a time"),
        ("SPEAKER a 1 nan 2 <NA> <NA> Ana", "line 1 has “nan” where a time"),
        ("SPEAKER a 1 1e308 1e308 <NA> <NA> Ana", "line 1 ends later than any recording"),
        ("SPEAKER a 1 0.5 2 <NA> <NA> <NA> <NA> <NA>", "line 1 names no speaker"),
        (";; nothing", "no turns"),
    ],
)
def test_a_faulty_line_is_named(line, cause):
    with pytest.raises(InputError, match=cause):
        read_rttm([line])


@given(st.lists(st.sampled_from(["1", "0", "-1", "2.5", "<NA>", "x", "inf"]), max_size=11))
def test_any_line_gives_sound_turns_or_a_clear_error(fields):
    with suppress(InputError):
        ((turn,),) = read_rttm([" ".join(["SPEAKER", *fields])]).values()
        assert 0 <= turn.start < turn.end


def test_words_become_turns_that_are_read_back():
    timed = [(0, "A b"), (1, "A b"), (5, "A b"), (6, "C")]
    turns = turns_in((Word("x", start, start + 0.5, 1), name) for start, name in timed)

    assert read_rttm(write_rttm("my news", turns).splitlines()) == {
        "my_news": [SpeakerTurn(0, 1.5, "A_b"), (5, 5.5, "A_b"), (6, 6.5, "C")]
    }
