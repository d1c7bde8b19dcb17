"""Real models with their acoustic passes over the demo's bulletins, each made only once."""

from dataclasses import replace
from functools import cache

from tests.support.media import MATERIAL, errors_against, script
from transcription.languages import get_language
from transcription.lm.builtin import builtin_model
from transcription.recognisers.catalogue import load_recogniser
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber

BULLETIN = "monday-morning"


@cache
def transcriber(model, code="en"):
    """Return a greedy transcriber. It holds on to its model when the catalogue's cache is emptied."""
    recogniser = load_recogniser(model)
    return Transcriber(recogniser, Knowledge(get_language(code), recogniser.weights), "greedy")


@cache
def acoustic_pass(model, bulletin=BULLETIN):
    return list(transcriber(model).acoustic_pass(MATERIAL / f"{bulletin}.opus"))


def rescorer(model, system=None, **knowledge):
    """Return an English transcriber with the built-in language model, and any other knowledge."""
    plain = transcriber(model)
    usual = replace(plain.knowledge, generic=builtin_model(plain.knowledge.language))
    return Transcriber(plain.recogniser, replace(usual, **knowledge), system)


def decoded(model, system=None, **knowledge):
    return rescorer(model, system, **knowledge).decode(acoustic_pass(model)).words


@cache
def plain_words(model, system):
    return decoded(model, system)


def errors(words):
    return errors_against(script(BULLETIN), words)
