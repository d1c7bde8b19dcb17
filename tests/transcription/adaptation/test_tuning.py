from dataclasses import replace

import pytest

from tests.support.media import WAV2VEC2, WHISPER, script
from tests.support.passes import (
    acoustic_pass,
    rescorer,
    transcriber,
)
from transcription.adaptation import tuning

each_model = pytest.mark.parametrize("model", [WHISPER, WAV2VEC2])


@pytest.mark.slow
@each_model
def test_tuning_mends_bad_weights_on_speech_that_it_did_not_fit(model):
    bad = replace(transcriber(model).recogniser.weights, word_bonus=8.5)
    bulletins = "monday-morning", "tuesday-evening"
    examples = [tuning.Example(acoustic_pass(model, name), script(name)) for name in bulletins]

    found = tuning.tune(rescorer(model, "trigram-oov", weights=bad), examples)

    assert found.after.total < found.before.total
    assert found.weights.confusions
