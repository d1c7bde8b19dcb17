"""A glossary's names keep their endings."""

import numpy as np
import pytest
from scipy.special import log_softmax

from transcription.audio.chunks import Timeline
from transcription.languages import get_language
from transcription.lm.builtin import builtin_model
from transcription.lm.glossary import Glossary, Name
from transcription.lm.weights import FOR_LETTERS
from transcription.recognisers.ctc.output import CtcOutput
from transcription.recognisers.ctc.vocabulary import Vocabulary, save_vocabulary
from transcription.recognisers.output import texts_of
from transcription.systems.evidence import Knowledge
from transcription.systems.lattice import Lattice
from transcription.systems.repair import Repairer

LETTERS = ["<unk>", "▁", *"abcdefghijklmnopqrstuvwxyz'"]


def output_of(text, folder):
    """A model of letters that heard this text, but is sure of no letter."""
    save_vocabulary(folder, LETTERS)
    vocabulary = Vocabulary(folder)
    tokens = [token for word in text.split() for token in vocabulary.encode(word)]
    path = [frame for token in tokens for frame in (token, vocabulary.blank)]
    scores = log_softmax(4.5 * np.eye(vocabulary.blank + 1)[path], 1)
    return CtcOutput(Timeline(np.arange(len(path)), np.ones(len(path), bool)), scores, vocabulary)


@pytest.mark.parametrize(
    ("code", "name", "heard", "written"),
    [
        ("en", Name("Okonsky"), "okonsky's union", "Okonsky's union"),
        ("en", Name("Okonsky"), "okonski's union", "Okonsky's union"),
        ("en", Name("Okonsky"), "okonski said", "Okonsky said"),
        ("en", Name("Velmora"), "two velmoras", "two Velmoras"),
        ("en", Name("Siobhan", ("shivawn",)), "shivawn's union", "Siobhan's union"),
        ("en", Name("Tarrowicks"), "tarrowick's said", "Tarrowicks said"),
        ("es", Name("Velmora"), "dos velmoras", "dos Velmoras"),
        ("et", Name("Velmora"), "velmorasse", "Velmorasse"),
        ("et", Name("Tarrovik"), "tarrovikule", "Tarrovikule"),
        ("et", Name("Velmora"), "velmorrast", "Velmorast"),
        ("ms", Name("Velmora"), "velmoranya", "Velmoranya"),
        ("ms", Name("Velmora"), "velmuralah", "Velmoralah"),
    ],
)
def test_a_name_keeps_the_ending_that_was_heard(tmp_path, code, name, heard, written):
    language, output = get_language(code), output_of(heard, tmp_path)
    model = builtin_model(language)
    knowledge = Knowledge(language, FOR_LETTERS, model, None, Glossary([name], language))
    repairer = Repairer(output, knowledge, knowledge.scorer, punctuates=False)
    lattice = Lattice((arc,) for arc in output.greedy)

    lattice.add(repairer.names(output.greedy, knowledge.glossary.sounds, FOR_LETTERS.name_limit))

    best = texts_of(lattice.best_path(knowledge.scorer))
    assert " ".join(map(knowledge.written, best)) == written


def test_a_search_favours_an_inflected_name_as_it_does_the_bare_one(english):
    assert Glossary([Name("Velmora")], english).count_in(["Velmora's", "velmoras", "coast"]) == 2


def test_an_ending_that_a_name_cannot_take_is_not_one(english):
    glossary = Glossary([Name("Vietnam"), Name("Fox")], english)

    assert glossary.uninflected("vietnames") == "vietnames"
    assert glossary.uninflected("foxes") == "fox"


def test_a_common_plural_does_not_become_a_name(english):
    glossary = Glossary([Name("Bill")], english)

    assert glossary.capitalised("bills") is None
    assert glossary.capitalised("bill's") == "Bill's"


def test_a_word_weighs_as_much_as_the_heaviest_name_that_has_it():
    names = [Name("Marta Okonsky"), Name("Piet OKONSKY", weight=0.4), Name("Saltmere", weight=0.5)]
    glossary = Glossary(names, get_language("en"))

    assert glossary.weight("Okonsky's") == 1
    assert glossary.weight("Piet Okonsky") == 0.4
    assert glossary.weight("ferry") == 0
    assert glossary.written["okonsky"] == "Okonsky"
    assert glossary.count_in(["Okonsky", "left", "Saltmere."]) == 1.5
