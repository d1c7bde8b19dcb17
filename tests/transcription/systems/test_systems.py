from itertools import pairwise

import pytest

from tests.support.media import MATERIAL, WAV2VEC2, WHISPER
from tests.support.passes import (
    decoded,
    errors,
    plain_words,
    rescorer,
)
from transcription.errors import TextError
from transcription.lm.glossary import Glossary, Name, parse_glossary
from transcription.lm.training import model_from_file
from transcription.systems.table import SYSTEMS
from transcription.words import Origin, text_of

each_model = pytest.mark.parametrize(
    "model", [WHISPER, pytest.param(WAV2VEC2, marks=pytest.mark.slow)]
)


@each_model
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_system_gives_the_words_in_order_with_times(model, system, demo_articles):
    words = decoded(model, system, domain=demo_articles)

    assert errors(words).rate < 0.15
    assert all(a.start < b.start for a, b in pairwise(words))
    assert all(word.start < word.end < word.start + 2 for word in words)
    assert all(0 <= word.confidence <= 1 for word in words)


@each_model
def test_a_newsrooms_text_and_names_lower_the_errors(model, demo_articles, english):
    names = parse_glossary((MATERIAL / "glossary.txt").read_text().splitlines(), "the glossary")

    words = decoded(model, domain=demo_articles, glossary=Glossary(names, english))

    assert errors(words).total < errors(plain_words(model, "greedy")).total
    assert " Velmora" in text_of(words)
    assert any(word.origin == Origin.REPAIRED for word in words)


@each_model
def test_names_that_are_never_said_stay_out(model, english):
    names = ["Ferris Strake", "Harbinder", "Puffington", "Cometa", "Orchardson", "Danielle", "Xi"]
    glossary = Glossary(map(Name, names), english)

    said = english.spoken_words(text_of(decoded(model, glossary=glossary)))

    assert not glossary.words & set(said)


@pytest.fixture(params=["Whisk the eggs. Fold in the flour.", "Tere hommikust, Eesti!"])
def unrelated_text(request, english, tmp_path):
    (tmp_path / "a.txt").write_text(request.param)
    return model_from_file(tmp_path / "a.txt", english)


@each_model
def test_tiny_unrelated_text_does_no_harm_beside_the_built_in_model(model, unrelated_text):
    words = decoded(model, domain=unrelated_text)

    assert errors(words).total <= errors(plain_words(model, "trigram-oov")).total + 2


@each_model
def test_tiny_unrelated_text_does_no_harm_alone(model, unrelated_text):
    words = decoded(model, generic=None, domain=unrelated_text)

    assert errors(words).total <= errors(plain_words(model, "greedy")).total + 2


def test_a_system_without_its_text_is_an_error():
    with pytest.raises(TextError, match="rover system needs domain text"):
        rescorer(WHISPER, "rover")
