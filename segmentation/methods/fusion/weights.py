"""The trained networks, by name, in one file."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np

SHIPPED = Path(__file__).with_name("weights.npz")
# The members of an ensemble, whose log odds are averaged.
Ensemble = Sequence[Mapping[str, np.ndarray]]


def save_weights(ensembles: Mapping[str, Ensemble], path: Path) -> None:
    """Write named ensembles to one file, in half precision."""
    arrays = {
        f"{network}/{name}": np.array([member[name] for member in ensemble], np.float16)
        for network, ensemble in ensembles.items()
        for name in ensemble[0]
    }
    np.savez_compressed(path, allow_pickle=False, **arrays)


def ensemble_of(network: str) -> Ensemble:
    """Load a named ensemble from the weights in use, or from the shipped ones if they lack it."""
    return _read(_file(), network) or _read(SHIPPED, network)


def weights_version() -> int:
    return crc32(path.read_bytes()) if (path := _file()).exists() else 0


@cache
def _read(path: Path, network: str) -> Ensemble:
    with np.load(path) as file:
        own = {key.split("/")[1]: file[key] for key in file if key.startswith(f"{network}/")}
    members = zip(*(array.astype(np.float32) for array in own.values()), strict=True)
    return [dict(zip(own, arrays, strict=True)) for arrays in members]


def _file() -> Path:
    return Path(os.environ.get("BNSITE_FUSION_WEIGHTS") or SHIPPED)
