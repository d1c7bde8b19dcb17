"""Precision, scores that are not finite, and cards that PyTorch cannot use.

No test here has a GPU: PyTorch's answers about the card are stood in for, and the networks run
on the processor.
"""

import numpy as np
import pytest
import torch

from bnsite.upkeep.checks import processor
from tests.support import media
from tests.support.hub import save_model
from transcription.errors import ModelError
from transcription.recognisers import catalogue
from transcription.runtime import cuda
from transcription.runtime.network import Blueprint
from transcription.runtime.plain import PlainNetwork
from transcription.transcriber import chunks_of

CUDA_13 = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120", "compute_120"]


@pytest.fixture
def card(monkeypatch):
    def install(capability, built_for=CUDA_13, first_kernel=lambda: torch.zeros(1)):
        monkeypatch.setattr(cuda, "has_driver", lambda: True)
        monkeypatch.setattr(torch.version, "cuda", "13.0")
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "Test Card")
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: built_for)
        monkeypatch.setattr(torch, "ones", lambda *size, device: first_kernel())
        monkeypatch.delenv("BNSITE_PRECISION", raising=False)

    cuda.cuda_fault.cache_clear()
    yield install
    cuda.cuda_fault.cache_clear()


@pytest.fixture
def chunks():
    return list(chunks_of(media.MATERIAL.parents[2] / "transcription/recognisers/sample.opus", 20))


@pytest.mark.parametrize(
    ("capability", "built_for", "said"),
    [
        ((8, 0), CUDA_13, "CUDA, in bfloat16"),
        ((12, 0), CUDA_13, "CUDA, in bfloat16"),
        ((7, 5), CUDA_13, "CUDA, in float16"),
        ((7, 0), ["sm_50", "sm_70", "sm_90a"], "CUDA, in float16"),
    ],
)
def test_bfloat16_is_used_only_where_the_card_has_it(card, capability, built_for, said):
    card(capability, built_for)

    assert processor() == said


def test_full_precision_can_be_asked_for(card, monkeypatch):
    card((7, 5))
    monkeypatch.setenv("BNSITE_PRECISION", "f32")

    assert processor() == "CUDA, in float32"


def test_a_card_that_is_too_old_gives_way_to_the_processor_and_doctor_says_why(card):
    card((6, 1))

    assert catalogue.models_for("ms") == catalogue.MODELS[catalogue.OTHER]
    assert processor().startswith("CPU")
    assert (
        "Test Card has compute capability 6.1, and this build of PyTorch needs 7.5" in processor()
    )


def test_a_card_that_has_no_kernels_gives_way_to_the_processor(card):
    def fail():
        raise RuntimeError("CUDA error: no kernel image is available\nMore advice.")

    card((13, 0), first_kernel=fail)

    assert not cuda.has_cuda()
    assert processor().endswith("(CUDA error: no kernel image is available)")


def test_english_has_the_same_models_on_a_gpu(card):
    card((8, 0))

    assert catalogue.models_for("en") == catalogue.MODELS["en"]


@pytest.mark.parametrize(("precision", "is_finite"), [(torch.bfloat16, True), (torch.half, False)])
def test_a_network_runs_at_the_precision_that_it_is_given(precision, is_finite):
    class Square(torch.nn.Module):
        def forward(self, x):
            return (x @ x,)

    network = PlainNetwork(Blueprint(Square(), [], [], inputs=1, outputs=1), "cpu", precision)

    (result,), _ = network([np.full((1, 1), 1000, np.float32)])

    assert np.isfinite(result).all() == is_finite


@pytest.mark.parametrize("fault", [np.nan, np.inf])
def test_ctc_scores_that_are_not_finite_are_an_error(tmp_path, monkeypatch, chunks, fault):
    monkeypatch.setenv("BNSITE_CACHE", str(tmp_path))
    monkeypatch.setattr("transcription.runtime.compiled.load_compiled", lambda *arguments: None)
    recogniser = catalogue.load_recogniser(str(save_model(tmp_path / "model", "A", bias=fault)))

    with pytest.raises(ModelError, match="not finite"):
        recogniser.infer(chunks, "en", False)


def test_whisper_scores_that_are_not_finite_are_an_error(monkeypatch, chunks):
    recogniser = catalogue.load_recogniser(media.WHISPER)
    decoder = recogniser._decoder

    def overflowing(inputs, state):
        (logits, attention), past = decoder(inputs, state)
        return [logits * np.nan, attention], past

    monkeypatch.setattr(recogniser, "_decoder", overflowing)

    with pytest.raises(ModelError, match="not finite"):
        recogniser.infer(chunks, "en", False)
    with pytest.raises(ModelError, match="not finite"):
        recogniser.identify(chunks, [chunk.timeline.phrases for chunk in chunks])
