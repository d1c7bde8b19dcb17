"""Hold a large model in little memory while it is converted."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn
from torch.nn.utils import parametrize

MEGABYTE = 2**20
# From glibc's malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


class _Widened(nn.Module):
    def forward(self, weight: torch.Tensor) -> torch.Tensor:
        return weight.float()


def widen_on_use(model: nn.Module) -> None:
    """Make a model compute in full precision, widening each 16-bit weight only while it is used."""
    for module in list(model.modules()):
        for name, weight in list(module.named_parameters(recurse=False)):
            if weight.dtype in (torch.float16, torch.bfloat16):
                parametrize.register_parametrization(module, name, _Widened(), unsafe=True)


@contextmanager
def returning_memory() -> Iterator[None]:
    """Give each large block back to the system as it is freed, and the rest at the end.

    glibc keeps freed blocks of up to 32 MB for reuse. Tracing leaves small allocations among them,
    so that few are reused, and a worker would hold them for as long as it lives.
    """
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    glibc = ctypes.CDLL(None)
    glibc.mallopt(M_MMAP_THRESHOLD, MEGABYTE)
    try:
        yield
    finally:
        gc.collect()
        glibc.malloc_trim(0)
        # glibc no longer adjusts these, so they are set to where it takes them under our load.
        glibc.mallopt(M_MMAP_THRESHOLD, 32 * MEGABYTE)
        glibc.mallopt(M_TRIM_THRESHOLD, 64 * MEGABYTE)
