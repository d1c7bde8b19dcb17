import io

import pytest

from tests.support.media import WAV2VEC2, WHISPER
from tests.support.passes import (
    acoustic_pass,
    rescorer,
)
from transcription.recognisers.saved_pass import read_pass, write_pass

each_model = pytest.mark.parametrize(
    "model", [WHISPER, pytest.param(WAV2VEC2, marks=pytest.mark.slow)]
)


@each_model
def test_a_saved_pass_decodes_exactly_as_a_new_one(model, demo_articles):
    own, file = rescorer(model, "domain", domain=demo_articles), io.BytesIO()

    new = own.decode(write_pass(acoustic_pass(model), file))

    assert own.decode(read_pass(file, own.recogniser)) == new
