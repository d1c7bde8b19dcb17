"""Load and run networks that OpenVINO has compiled. Imports no torch once they are converted."""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import openvino as ov

from transcription.runtime.cache import built_once, discard
from transcription.runtime.network import Blueprints, Network, State

log = logging.getLogger(__name__)

# Raise when a network's inputs or outputs change, so that it is compiled again.
INTERFACE = 2
# Renamed when the check changes, so that what an earlier one rejected is tried again.
REJECTION, OLD_REJECTION = "rejected-2.txt", "rejected.txt"
# Marks networks whose activations must not be rounded to eight bits on the fly.
UNROUNDED = "unrounded"


def best_precision() -> str:
    """Return BNSITE_PRECISION if it is set, or else the fastest that the processor has."""
    if chosen := os.environ.get("BNSITE_PRECISION"):
        return chosen
    capabilities = ov.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    return "bf16" if "BF16" in capabilities else "f32"


def load_compiled(
    folder: Path, names: Sequence[str], blueprints: Callable[[], Blueprints]
) -> list[Network] | None:
    """Load a model's networks, compiling them on first use.

    Return None if they failed the check.
    """
    precision = best_precision()

    def build(draft: Path) -> None:
        from transcription.runtime.conversion import convert_and_check
        from transcription.runtime.memory import returning_memory

        log.info("Compiling the model for this processor. This happens once.")
        with returning_memory():
            if fault := convert_and_check(blueprints, draft, precision):
                (draft / REJECTION).write_text(fault)

    release = ov.get_version().split("-")[0].replace(".", "-")
    compiled = folder / f"openvino-{release}-{precision}-{INTERFACE}"

    def load() -> list[Network] | None:
        if (rejection := built_once(compiled, build) / REJECTION).exists():
            log.warning("Using plain PyTorch, which is slower: %s", rejection.read_text())
            return None
        return [CompiledNetwork(compiled / f"{name}.xml", precision) for name in names]

    if (compiled / OLD_REJECTION).exists():
        with suppress(FileNotFoundError):
            discard(compiled)
    was_there = compiled.exists()
    try:
        return load()
    except RuntimeError:
        if not was_there:
            raise
        # Damage that the files' sizes do not show, or that came before they were recorded.
        log.warning("%s is damaged, and is being made again.", compiled)
        discard(compiled)
        return load()


class CompiledNetwork:
    def __init__(self, path: Path, precision: str) -> None:
        settings = {
            "INFERENCE_PRECISION_HINT": precision,
            # Each new input length adds kernels to this cache, so it bounds memory too.
            "CPU_RUNTIME_CACHE_CAPACITY": 500,
        }
        if path.with_name(UNROUNDED).exists():
            settings["DYNAMIC_QUANTIZATION_GROUP_SIZE"] = 0
        model = ov.Core().compile_model(path, "CPU", settings)
        self._outputs = sum(not port.any_name.startswith("next_state") for port in model.outputs)
        # Two requests take turns, so that one call's state can be the next call's input uncopied.
        self._requests = [model.create_infer_request() for _ in range(2)]

    def __call__(
        self, inputs: Sequence[np.ndarray], state: Sequence[State] = ()
    ) -> tuple[list[np.ndarray], list[State]]:
        if state:
            self._requests.reverse()
        arrays = [np.require(array, requirements=["C", "W"]) for array in (*inputs, *state)]
        request = self._requests[0]
        request.set_input_tensors(dict(enumerate(map(_shared_tensor, arrays))))
        request.infer(share_outputs=True)
        results = [tensor.data for tensor in request.output_tensors]
        return results[: self._outputs], results[self._outputs :]


def _shared_tensor(array: np.ndarray) -> ov.Tensor:
    # NumPy has no bfloat16, so OpenVINO passes those bits as float16.
    if array.dtype == np.float16:
        return ov.Tensor(array, ov.Shape(array.shape), ov.Type.bf16)
    return ov.Tensor(array, shared_memory=True)
