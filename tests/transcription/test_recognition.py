"""Real models on synthetic speech."""

import io
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from tests.support import media
from tests.support.media import MATERIAL, WAV2VEC2, WHISPER, errors_against, script
from transcription.adaptation import tuning
from transcription.audio import RATE
from transcription.errors import TextError
from transcription.language_id.detection import detect_language
from transcription.lm.builtin import builtin_model
from transcription.lm.glossary import Glossary, Name, parse_glossary
from transcription.lm.training import model_from_file
from transcription.recognisers.catalogue import load_recogniser
from transcription.recognisers.saved_pass import read_pass, write_pass
from transcription.systems.evidence import Knowledge
from transcription.systems.table import SYSTEMS
from transcription.transcriber import Transcriber
from transcription.words import Origin, text_of

BULLETINS = ["monday-morning", "tuesday-evening"]


class Listener:
    """A model with its acoustic passes over the bulletins."""

    def __init__(self, model, english):
        self.recogniser = load_recogniser(model)
        self.knowledge = Knowledge(english, self.recogniser.weights, builtin_model(english))
        hear = self.transcriber("greedy").acoustic_pass
        self.passes = {name: list(hear(MATERIAL / f"{name}.opus")) for name in BULLETINS}

    def transcriber(self, system=None, **knowledge):
        return Transcriber(self.recogniser, replace(self.knowledge, **knowledge), system)

    def words(self, system=None, **knowledge):
        decode = self.transcriber(system, **knowledge).decode
        return [word for batches in self.passes.values() for word in decode(batches).words]

    def errors(self, system=None, **knowledge):
        return errors_against(" ".join(map(script, BULLETINS)), self.words(system, **knowledge))


@pytest.fixture(scope="module", params=[WHISPER, WAV2VEC2])
def listener(request, english):
    return Listener(request.param, english)


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_system_gives_the_words_in_order_with_times(listener, system, demo_articles):
    words = (
        listener.transcriber(system, domain=demo_articles)
        .decode(listener.passes[BULLETINS[0]])
        .words
    )

    assert errors_against(script(BULLETINS[0]), words).rate < 0.15
    assert all(a.start < b.start for a, b in pairwise(words))
    assert all(w.start < w.end < w.start + 2 and 0 <= w.confidence <= 1 for w in words)


def test_words_start_where_the_silences_end(listener):
    words = listener.transcriber("greedy").decode(listener.passes["tuesday-evening"]).words

    for start, _ in media.phrase_spans("tuesday-evening"):
        assert min(abs(word.start - start / RATE) for word in words) < 0.25


def test_a_newsrooms_text_and_names_lower_the_errors(listener, demo_articles, english):
    names = parse_glossary((MATERIAL / "glossary.txt").read_text().splitlines(), "the glossary")
    knowledge = {"domain": demo_articles, "glossary": Glossary(names, english)}

    words = listener.words(**knowledge)

    assert listener.errors(**knowledge).total < listener.errors("greedy").total
    assert " Velmora" in text_of(words)
    assert any(word.origin == Origin.REPAIRED for word in words)


def test_names_that_are_never_said_stay_out(listener, english):
    names = ["Ferris Strake", "Harbinder", "Puffington", "Cometa", "Orchardson", "Danielle", "Xi"]
    glossary = Glossary(map(Name, names), english)

    said = english.spoken_words(text_of(listener.words(glossary=glossary)))

    assert not glossary.words & set(said)


@pytest.mark.parametrize("text", ["Whisk the eggs. Fold in the flour.", "Tere hommikust, Eesti!"])
def test_tiny_unrelated_text_does_no_harm(listener, english, tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    domain = model_from_file(tmp_path / "a.txt", english)

    assert listener.errors(domain=domain).total <= listener.errors("trigram-oov").total + 2
    assert listener.errors(generic=None, domain=domain).total <= listener.errors("greedy").total + 2


def test_a_kept_pass_decodes_exactly_as_a_new_one(listener, demo_articles):
    transcriber, file = listener.transcriber(domain=demo_articles), io.BytesIO()

    new = transcriber.decode(write_pass(listener.passes[BULLETINS[0]], file))

    assert transcriber.decode(read_pass(file, listener.recogniser)) == new


@pytest.mark.slow
def test_tuning_mends_bad_weights_on_speech_that_it_did_not_fit(listener):
    bad = replace(listener.recogniser.weights, word_bonus=8.5)
    examples = [tuning.Example(listener.passes[name], script(name)) for name in BULLETINS]

    found = tuning.tune(listener.transcriber("trigram-oov", weights=bad), examples)

    assert found.after.total < found.before.total
    assert found.weights.confusions


def test_a_system_without_its_text_is_an_error(listener):
    with pytest.raises(TextError, match="rover system needs domain text"):
        listener.transcriber("rover")


def test_silence_and_music_give_no_words_and_keep_the_clock(listener, tmp_path):
    start, end = media.phrase_spans("tuesday-evening")[2]
    speech = media.audio("tuesday-evening")[start:end]
    parts = [media.silence(20), media.music(30), media.silence(1), speech, media.music(20)]

    words = listener.transcriber("greedy").transcribe(
        media.write(tmp_path / "a.wav", np.concatenate(parts))
    )

    assert len(words) == len("The ferry strike is over.".split())
    assert words[0].start == pytest.approx(51, abs=0.25)


def test_output_has_sentences_capitals_and_digits(listener):
    text = text_of(listener.words())

    assert ". The " in text
    assert "Saturday" in text
    assert "400 years" in text or "9,000" in text or "9000" in text


def test_the_language_is_detected():
    assert detect_language(MATERIAL / "monday-morning.opus") == "en"
