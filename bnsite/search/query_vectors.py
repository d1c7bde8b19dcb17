"""The vector of a query, which the web process makes."""

import logging
import subprocess
import sys
import threading
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from segmentation.embeddings import EMBEDDERS, embed
from transcription.errors import ModelError
from transcription.runtime.cache import built_once, cache_path

log = logging.getLogger(__name__)

_one_query_at_a_time = threading.Lock()


def query_vector(text: str, family: str) -> np.ndarray | None:
    """Embed a query, or return None if the model cannot be had here.

    Search then goes by words and sounds.
    """
    with _one_query_at_a_time:
        return embed([text], family, gpu=False)[0] if _is_ready(family) else None


@cache
def _is_ready(family: str) -> bool:
    def compile_apart(draft: Path) -> None:
        # Compiling imports torch, which the web process must not hold for ever.
        script = f"from segmentation.embeddings import embed; embed(['a'], {family!r}, gpu=False)"
        done = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
        if done.returncode:
            raise ModelError(done.stderr.strip().rpartition("\n")[2])

    try:
        built_once(
            cache_path("models", "ready", EMBEDDERS[family], version("openvino")), compile_apart
        )
    except ModelError as error:
        log.warning("Search cannot go by meaning until the site is restarted. %s", error)
        return False
    return True
