"""What the language models may and may not change in Whisper's words, on written-out branches."""

import numpy as np
import pytest

from tests.support.media import WHISPER
from tests.support.passes import rescorer, transcriber
from transcription.audio.chunks import Timeline
from transcription.languages import get_language
from transcription.lm.builtin import builtin_model
from transcription.lm.glossary import Glossary, Name
from transcription.recognisers.whisper.branches import Branch
from transcription.recognisers.whisper.output import WhisperOutput
from transcription.systems.evidence import Knowledge
from transcription.transcriber import default_system
from transcription.words import Word, text_of

FRAMES = 300


def chunk(number, text, *branches, confidence=0.95):
    timeline = Timeline(np.arange(FRAMES) + number * FRAMES, np.ones(FRAMES, np.float32))
    words = [Word(one, n / 2, (n + 1) / 2, confidence) for n, one in enumerate(text.split())]
    return WhisperOutput(timeline, words, branches)


def rescored(*batches, **knowledge):
    return text_of(rescorer(WHISPER, "trigram-oov", **knowledge).decode(batches).words)


def test_a_word_does_not_win_by_being_more_common():
    heard = chunk(0, "They saw herons there.", Branch(2, 3, ("people",), -1))

    assert rescored([heard]) == "They saw herons there."


def test_a_word_wins_by_fitting_its_context():
    heard = chunk(0, "The Supreme Cord said so.", Branch(2, 3, ("Court",), -1))

    assert rescored([heard]) == "The Supreme Court said so."


@pytest.mark.parametrize("is_same_batch", [True, False])
def test_what_the_recording_says_elsewhere_settles_a_doubt(is_same_batch):
    sure = chunk(0, "Cod landings up again. Cod landings up again. Cod landings up again.")
    doubtful = chunk(1, "Cod landings of late.", Branch(2, 3, ("up",), -0.3))
    batches = [[sure, doubtful]] if is_same_batch else [[sure], [doubtful]]

    assert rescored([doubtful]) == "Cod landings of late."
    assert rescored(*batches).endswith("Cod landings up late.")


def test_no_language_model_changes_a_figure_or_its_currency():
    sum_of_money = chunk(0, "It cost $7 billion in all.", Branch(4, 5, ("dollars", "in"), -0.5))
    figure = chunk(0, "It took 25 hours a day.", Branch(2, 3, ("24",), -0.1))

    assert rescored([sum_of_money]) == "It cost $7 billion in all."
    assert rescored([figure]) == "It took 25 hours a day."


def test_a_word_that_was_said_twice_stays():
    assert rescored([chunk(0, "I I never said the the rest.", confidence=0.5)]) == (
        "I I never said the the rest."
    )


@pytest.mark.parametrize(("code", "system"), [("en", "trigram-oov"), ("es", "greedy")])
def test_with_no_text_only_english_is_rescored(code, system):
    recogniser, language = transcriber(WHISPER).recogniser, get_language(code)
    knowledge = Knowledge(language, recogniser.weights_for(code), builtin_model(language))

    assert default_system(recogniser, knowledge) == system


def test_a_short_name_counts_by_its_longest_pronunciation(english):
    heard = [chunk(0, "Thanks to Inga for that.", confidence=0.7)]

    assert rescored(heard, glossary=Glossary([Name("Inge")], english)) == "Thanks to Inge for that."


def test_a_name_that_was_only_guessed_must_sound_nearer(english):
    heard = [chunk(0, "They sailed to Zampara today.", confidence=0.6)]

    assert "Zamfara" in rescored(heard, glossary=Glossary([Name("Zamfara")], english))
    assert "Zampara" in rescored(heard, glossary=Glossary([Name("Zamfara", weight=0.1)], english))


def test_a_glossary_neither_splits_a_real_word_nor_replaces_an_abbreviation(english):
    heard = [chunk(0, "See the Mangrove Mountain P&L today.", confidence=0.6)]
    glossary = Glossary(map(Name, ["Grove", "Pele"]), english)

    assert rescored(heard, glossary=glossary) == "See the Mangrove Mountain P&L today."
