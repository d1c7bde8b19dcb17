from dataclasses import replace

import pytest

from tests.support.media import WAV2VEC2, WHISPER, script
from tests.support.passes import (
    acoustic_pass,
    rescorer,
    transcriber,
)
from transcription.adaptation import tuning
from transcription.formats.scripts import Script, Utterance
from transcription.scoring.network import NetworkBuilder
from transcription.scoring.pairing import aligned, count_errors

each_model = pytest.mark.parametrize("model", [WHISPER, WAV2VEC2])


@pytest.mark.slow
@each_model
def test_tuning_mends_bad_weights_on_speech_that_it_did_not_fit(model):
    # Far enough out to add words, and near enough for one step of tuning to take some away.
    bonus = 4 if model == WHISPER else 12
    bad = replace(transcriber(model).recogniser.weights, word_bonus=bonus)
    bulletins = "monday-morning", "tuesday-evening"
    examples = [
        tuning.Example(acoustic_pass(model, name), Script("", "txt", [Utterance([script(name)])]))
        for name in bulletins
    ]

    found = tuning.tune(rescorer(model, "trigram-oov", weights=bad), examples)

    assert found.after.total < found.before.total
    assert found.weights.confusions


@pytest.mark.slow
def test_tuning_counts_the_errors_that_a_report_would():
    own, name = rescorer(WHISPER, "trigram-oov"), "monday-morning"
    # Reports excuse a note, a hesitation and an optional word.
    reference = Script("", "trn", [Utterance([f"[music] Um, {script(name)}", {"optional": "so"}])])
    batches = acoustic_pass(WHISPER, name)

    found = tuning.tune(own, [tuning.Example(batches, reference)] * 2)

    heard = Script.of_words(own.decode(batches).words)
    assert found.before == count_errors(aligned(reference, heard, NetworkBuilder("english", "en")))
