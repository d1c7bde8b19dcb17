from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transcription.lm.builtin import builtin_model
from transcription.lm.weights import FOR_WHISPER
from transcription.systems.cross_model import COMBINATIONS, LONGEST_REGION
from transcription.systems.evidence import Knowledge
from transcription.words import Word, text_of

TEXTS = st.lists(st.sampled_from(["the", "ferry", "sails", "_"]), max_size=8).map(" ".join)


def heard(text, doubted=""):
    """Give each word a second. An underscore is a second without one."""
    return [
        Word(word, n, n + 1, 0.2 if word == doubted else 0.9)
        for n, word in enumerate(text.split())
        if word != "_"
    ]


@pytest.fixture(scope="module")
def knowledge(english):
    return Knowledge(english, FOR_WHISPER, builtin_model(english))


@pytest.fixture(scope="module", params=COMBINATIONS)
def combine(request, knowledge):
    return lambda *transcripts: COMBINATIONS[request.param].combine(transcripts, knowledge)


def test_two_models_outvote_a_doubtful_leader_whose_punctuation_stays(combine):
    follower = heard("the ferry sails today")

    words = combine(heard("The fairy sails, today.", doubted="fairy"), follower, follower)

    assert text_of(words) == "The ferry sails, today."


def test_a_word_that_only_a_follower_heard_is_left_out(combine):
    leader = heard("the _ ferry")

    assert combine(leader, heard("the old ferry"), leader) == leader


def test_words_that_are_said_alike_vote_together_in_the_leaders_spelling(combine):
    transcripts = heard("up 40% _ today"), heard("up 14% _ today"), heard("up forty percent today")

    assert text_of(combine(*transcripts)) == "up 40% today"


def test_the_leader_is_kept_where_the_models_share_nothing_for_long(combine):
    leader, other = (heard(f"{word} " * (LONGEST_REGION + 1), "hola") for word in ("hola", "the"))

    assert combine(leader, other, other) == leader


def test_time_rescoring_asks_the_language_models(knowledge):
    transcripts = (
        heard("a piece treaty ended", doubted="piece"),
        heard("a peace treaty ended", doubted="peace"),
    )

    words = COMBINATIONS["time-rescoring"].combine(transcripts, knowledge)

    assert text_of(words) == "a peace treaty ended"


@given(st.lists(TEXTS, min_size=2, max_size=4))
def test_every_word_was_heard_and_has_a_time_of_its_own(combine, texts):
    words = combine(*map(heard, texts))

    assert {word.text for word in words} <= set(" ".join(texts).split())
    assert all(first.end <= second.start for first, second in pairwise(words))


@given(TEXTS)
def test_models_that_agree_change_nothing(combine, text):
    assert combine(heard(text), heard(text), heard(text)) == heard(text)
