import pytest

from tests.support.media import WHISPER
from transcription.errors import ModelError
from transcription.recognisers import catalogue


def test_the_first_model_that_loads_is_used_and_the_others_are_explained(monkeypatch, tmp_path):
    missing = str(tmp_path / "missing.nemo")
    monkeypatch.setitem(catalogue.MODELS, "en", [missing, WHISPER])

    choice = catalogue.choose_recogniser("en")

    assert choice.model == WHISPER
    assert choice.passed_over == (f"The model {missing} does not exist.",)


def test_a_named_model_is_never_replaced(tmp_path):
    (tmp_path / "config.json").write_text("{")

    with pytest.raises(ModelError, match="could not be loaded"):
        catalogue.choose_recogniser("en", str(tmp_path))
