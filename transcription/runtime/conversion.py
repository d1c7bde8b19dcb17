"""Convert PyTorch modules for OpenVINO, and check the result against the originals."""

import contextlib
import gc
import io
import logging
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import nncf
import numpy as np
import openvino as ov
import torch

from transcription.runtime.compiled import UNROUNDED, CompiledNetwork
from transcription.runtime.network import Blueprint, Blueprints

# Rounding to eight-bit weights and bfloat16 keeps a healthy model's outputs above 0.995,
# or 0.985 for one as deep as whisper-large-v3-turbo.
LEAST_CORRELATION = 0.98


class Trial(NamedTuple):
    """A network's example, and what the original made of it."""

    inputs: Sequence[torch.Tensor]
    state: Sequence[torch.Tensor]
    expected: Sequence[torch.Tensor]


def convert_and_check(
    blueprints: Callable[[], Blueprints], folder: Path, precision: str
) -> str | None:
    """Save each network in `folder`. Return what is wrong if one must not be used."""
    plans, trials = dict(blueprints()), {}
    for name in list(plans):
        try:
            trials[name] = _save(plans.pop(name), folder / f"{name}.xml", precision)
        except (RuntimeError, ov.frontend.OpConversionFailure) as error:
            return _not_compiled(name, error)
        # The originals' weights go before the compiled ones are loaded.
        gc.collect()
    if not _check(trials, folder, precision):
        return None
    # OpenVINO can choose to round activations where it then has no kernel for that.
    (folder / UNROUNDED).touch()
    return _check(trials, folder, precision)


def _save(blueprint: Blueprint, path: Path, precision: str) -> Trial:
    with torch.no_grad():
        expected = blueprint.module(*blueprint.example)
    ov.save_model(_convert(blueprint, precision), path, compress_to_fp16=False)
    example, count = blueprint.example, blueprint.inputs
    return Trial(example[:count], example[count:], expected)


def _check(trials: dict[str, Trial], folder: Path, precision: str) -> str | None:
    for name, trial in trials.items():
        path = folder / f"{name}.xml"
        try:
            agreement = _agreement(trial, CompiledNetwork(path, precision), precision)
        except RuntimeError as error:
            return _not_compiled(name, error)
        if not agreement >= LEAST_CORRELATION:
            return f"the compiled {name} disagrees with the original (correlation {agreement:.3f})."
    return None


def _not_compiled(name: str, error: Exception) -> str:
    return f"the {name} could not be compiled ({str(error).strip().splitlines()[-1]})."


def _convert(blueprint: Blueprint, precision: str) -> ov.Model:
    example = tuple(blueprint.example)
    nncf.set_log_level(logging.ERROR)
    with torch.no_grad(), warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        traced = torch.jit.trace(blueprint.module, example, check_trace=False)
        model = ov.convert_model(traced, example_input=example, input=list(blueprint.shapes))
        model = nncf.compress_weights(model)
    state_type = ov.Type.bf16 if precision == "bf16" else ov.Type.f32
    ports = ov.preprocess.PrePostProcessor(model)
    for index in range(blueprint.inputs, len(model.inputs)):
        ports.input(index).tensor().set_element_type(state_type)
    for index in range(blueprint.outputs, len(model.outputs)):
        ports.output(index).tensor().set_element_type(state_type)
    model = ports.build()
    for index, port in enumerate(model.outputs):
        port.set_names({f"output{index}" if index < blueprint.outputs else f"next_state{index}"})
    return model


def _agreement(trial: Trial, network: CompiledNetwork, precision: str) -> float:
    """Return the lowest correlation between a compiled result and the plain one."""
    inputs = [tensor.numpy() for tensor in trial.inputs]
    state = [
        (tensor.bfloat16().view(torch.float16) if precision == "bf16" else tensor).numpy()
        for tensor in trial.state
    ]
    outputs, state = network(inputs, state)
    if precision == "bf16":
        state = [torch.from_numpy(bits).view(torch.bfloat16).float().numpy() for bits in state]
    pairs = list(zip(trial.expected, (*outputs, *state), strict=True))
    if any(plain.shape != compiled.shape for plain, compiled in pairs):
        return 0
    return float(np.min([np.corrcoef(a.numpy().ravel(), b.ravel())[0, 1] for a, b in pairs]))
