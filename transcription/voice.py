"""Silero's voice activity detector: how likely each 32 ms frame is to hold speech."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import distribution

import numpy as np
import openvino as ov

from transcription.audio import RATE, Samples

FRAME = 512
FRAME_SECONDS = FRAME / RATE
CONTEXT = 64


@cache
def _model() -> ov.CompiledModel:
    # Found by path, because importing the package imports torch.
    path = distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k_sequence.onnx")
    settings = {"INFERENCE_PRECISION_HINT": "f32", "CPU_RUNTIME_CACHE_CAPACITY": 64}
    return ov.Core().compile_model(str(path), "CPU", settings)


def detect_voice(blocks: Iterable[Samples]) -> Iterator[tuple[Samples, Samples]]:
    """Yield (frames of shape [n, FRAME], their n probabilities of speech)."""
    request = _model().create_infer_request()
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    before = np.zeros((1, CONTEXT), np.float32)
    for frames in _whole_frames(blocks):
        contexts = np.concatenate([before, frames[:, -CONTEXT:]])
        inputs = {"input": np.hstack([contexts[:-1], frames]), "h": hidden, "c": cell}
        probabilities, hidden, cell = request.infer(inputs).to_tuple()
        before = contexts[-1:]
        yield frames, probabilities.ravel()


def _whole_frames(blocks: Iterable[Samples]) -> Iterator[Samples]:
    rest = np.zeros(0, np.float32)
    for block in blocks:
        samples = np.concatenate([rest, block])
        whole = len(samples) // FRAME * FRAME
        rest = samples[whole:]
        if whole:
            yield samples[:whole].reshape(-1, FRAME)
    if len(rest):
        yield np.pad(rest, (0, FRAME - len(rest)))[None]
