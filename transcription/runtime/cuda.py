"""Whether there is a GPU that PyTorch can use, and at what precision."""

import logging
import os
import re
import warnings
from ctypes import CDLL
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch

log = logging.getLogger(__name__)

# The lowest compute capability of PyTorch's usual build, for a build that does not list its own.
OLDEST_CARD = (7, 5)
# Older cards only emulate bfloat16, which is slower than full precision.
FIRST_WITH_BFLOAT16 = (8, 0)


def has_cuda() -> bool:
    return has_driver() and not cuda_fault()


@cache
def has_driver() -> bool:
    """Tell whether NVIDIA's driver is installed."""
    try:
        CDLL("libcuda.so.1")  # Importing torch just to ask would cost every command a second.
    except OSError:
        return False
    return True


@cache
def cuda_fault() -> str | None:
    """Return why PyTorch cannot use this machine's GPU, or None if it can."""
    # PyTorch's own warnings say the same at great length.
    with warnings.catch_warnings(action="ignore"):
        fault = _find_fault()
    if fault:
        log.info("Models run on the processor, since %s.", fault)
    return fault


def cuda_precision() -> torch.dtype:
    """Choose the GPU's precision: bfloat16 if it has that, or else float16, which can overflow."""
    import torch

    if os.environ.get("BNSITE_PRECISION") == "f32":
        return torch.float32
    has_bfloat16 = torch.cuda.get_device_capability() >= FIRST_WITH_BFLOAT16
    return torch.bfloat16 if has_bfloat16 else torch.float16


def _find_fault() -> str | None:
    import torch

    if not torch.version.cuda:
        return f"PyTorch {torch.__version__} was built without CUDA"
    if not torch.cuda.is_available():
        return f"no GPU is visible, or its driver is too old for CUDA {torch.version.cuda}"
    try:
        card, (major, minor) = torch.cuda.get_device_name(), torch.cuda.get_device_capability()
        built_for = re.findall(r"_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
        oldest = min(((int(a), int(b)) for a, b in built_for), default=OLDEST_CARD)
        if (major, minor) < oldest:
            return (
                f"the {card} has compute capability {major}.{minor}, and this build of PyTorch "
                f"needs {oldest[0]}.{oldest[1]} or later"
            )
        # A card can also be too new for the build, which only running something shows.
        torch.ones(1, device="cuda").add(1).item()
    except RuntimeError as error:
        return f"PyTorch cannot run on the GPU ({str(error).strip().splitlines()[0]})"
    return None
