"""Silero's voice activity detector: how likely each 32 ms frame is to hold speech."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import distribution
from typing import NamedTuple

import numpy as np
import openvino as ov

from transcription.audio import RATE, Samples
from transcription.audio.levels import FRAME_SECONDS, level_frames, whole_frames

FRAME = round(FRAME_SECONDS * RATE)
CONTEXT = 64
# In frames. Left running, the detector takes a steady voice in hiss for background and drops whole
# sentences, so it starts afresh after each RUN, a little before the next.
RUN, WARM_UP = 100, 16


class Frames(NamedTuple):
    """A run of levelled frames, with one row or value for each."""

    samples: Samples
    # The probability of speech.
    speech: Samples
    # What the levelling multiplied by.
    gains: Samples


@cache
def _model() -> ov.CompiledModel:
    # Found by path, because importing the package imports torch.
    path = distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k_sequence.onnx")
    settings = {"INFERENCE_PRECISION_HINT": "f32", "CPU_RUNTIME_CACHE_CAPACITY": 64}
    return ov.Core().compile_model(str(path), "CPU", settings)


def detect_speech(blocks: Iterable[Samples]) -> Iterator[Frames]:
    """Level the sound, since the detector misses quiet speech, and then look for speech in it."""
    request, state = _model().create_infer_request(), np.zeros((1, 1, 128), np.float32)
    before = np.zeros((1, FRAME), np.float32)
    for frames, gains in level_frames(whole_frames(blocks)):
        every = np.concatenate([before, frames])
        inputs = np.hstack([every[:-1, -CONTEXT:], every[1:]])
        speech = []
        for first in range(len(inputs) - len(frames), len(inputs), RUN):
            warm_up = min(first, WARM_UP)
            run = {"input": inputs[first - warm_up : first + RUN], "h": state, "c": state}
            speech.append(request.infer(run)[0].ravel()[warm_up:])
        before = every[-WARM_UP - 1 :]
        yield Frames(frames, np.concatenate(speech), gains)
