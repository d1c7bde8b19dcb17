"""How near each encoder comes to the speed at which this processor multiplies matrices."""

import tempfile
import time
from pathlib import Path

import numpy as np
import openvino as ov
import torch
from openvino import opset13 as ops
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.common import WAV2VEC2, WHISPER, options
from benchmarks.fastconformer import random_model
from transcription.audio import RATE
from transcription.recognisers.base import sample_speech
from transcription.recognisers.catalogue import load_recogniser
from transcription.recognisers.ctc import nemo_family, transformers_family
from transcription.runtime.compiled import best_precision


def best_seconds(work):
    def once():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(6))


def peak():
    """Of one large layer, in the same runtime and precision."""
    rows, weights = np.ones((2, 2048, 2048), np.float32)
    given = ops.parameter(rows.shape, np.float32)
    model = ov.Model([ops.matmul(given, ops.constant(weights), False, True)], [given])
    compiled = ov.Core().compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": best_precision()})
    return (
        2 * 2048**3 / best_seconds(lambda: compiled([rows], share_inputs=True, share_outputs=True))
    )


def operations(blueprint, inputs):
    with torch.no_grad(), sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        blueprint.module(*map(torch.tensor, inputs))
    return counter.get_total_flops()


def encoders(data, folder):
    speech = np.resize(sample_speech(), 20 * RATE)
    for model in (WHISPER, "openai/whisper-small"):
        own = load_recogniser(model)
        yield model, own._encoder, own._blueprints(model)["encoder"], [own._features(speech)[None]]
    for model, family in (
        (WAV2VEC2, transformers_family),
        (random_model(data, folder)[1], nemo_family),
    ):
        own = load_recogniser(model)
        inputs = own._front_end(speech)
        yield Path(model).name, own._network, family.blueprint(model, inputs), inputs


if __name__ == "__main__":
    print(f"One large product: {(most := peak()) / 1e9:.0f} GFLOPS in {best_precision()}")
    with tempfile.TemporaryDirectory() as scratch:
        for name, network, blueprint, inputs in encoders(options(__doc__).data, Path(scratch)):
            rate = (
                1 / best_seconds(lambda n=network, i=inputs: n(i)) * operations(blueprint, inputs)
            )
            print(f"{name}: {rate / 1e9:.0f} GFLOPS, {rate / most:.0%}")
