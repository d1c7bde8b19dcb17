import pytest

from bnsite.commands import transcribe
from tests.support.media import MATERIAL, WHISPER
from transcription.errors import ModelError
from transcription.recognisers import catalogue
from transcription.recognisers.quality import Quality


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


def test_a_quality_never_falls_back_to_a_lower_one(monkeypatch):
    monkeypatch.setitem(catalogue.BEST_MODELS, "en", ["missing.nemo"])

    with pytest.raises(ModelError, match="does not exist"):
        catalogue.choose_recogniser("en", quality=Quality.BEST)


def test_a_gpu_adds_a_larger_model_only_for_the_other_languages(monkeypatch):
    monkeypatch.setattr(catalogue, "has_cuda", lambda: True)

    assert catalogue.models_for("de") == [catalogue.GPU_MODEL, "openai/whisper-small"]
    assert catalogue.models_for("de", Quality.BEST) == [catalogue.GPU_MODEL]
    assert catalogue.models_for("et") == catalogue.MODELS["et"]


@pytest.mark.parametrize(("named", "used"), [([], "best.nemo"), (["--model", "a.nemo"], "a.nemo")])
def test_the_command_takes_a_quality_unless_a_model_is_named(monkeypatch, capsys, named, used):
    monkeypatch.setitem(catalogue.BEST_MODELS, "en", ["best.nemo"])
    recording = str(next(MATERIAL.glob("*.opus")))

    status = transcribe.main([recording, "--language", "en", "--quality", "best", *named])

    assert status
    assert f"The model {used} does not exist" in capsys.readouterr().err
