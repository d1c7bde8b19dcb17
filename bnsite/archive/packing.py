"""Words and vectors, as the database holds them."""

import json
import zlib
from collections.abc import Iterable
from functools import partial
from itertools import repeat

import numpy as np

from transcription.words import Hypothesis, Origin, Word


def pack_words(words: Hypothesis) -> bytes:
    """Pack words as compressed JSON columns, in milliseconds and without their languages."""
    starts = [round(word.start * 1000) for word in words]
    columns = {
        "text": [word.text for word in words],
        "delay": [start - before for before, start in zip([0, *starts], starts, strict=False)],
        "length": [round(w.end * 1000) - start for w, start in zip(words, starts, strict=True)],
        "permille": [round(word.confidence * 1000) for word in words],
        "origin": [word.origin for word in words],
    }
    return zlib.compress(json.dumps(columns, separators=(",", ":")).encode())


def unpack_words(packed: bytes | memoryview) -> Hypothesis:
    columns = json.loads(zlib.decompress(packed))
    origins = {origin.value: origin for origin in Origin}
    starts = np.cumsum(columns["delay"])
    numbers = (
        np.divide(own, 1000).tolist()
        for own in (starts, starts + columns["length"], columns["permille"])
    )
    return list(
        map(
            partial(tuple.__new__, Word),
            zip(columns["text"], *numbers, map(origins.get, columns["origin"]), repeat("")),
        )
    )


def pack_vector(vector: np.ndarray) -> bytes:
    return vector.astype(np.float16).tobytes()


def unpack_vectors(packed: Iterable[bytes | memoryview]) -> np.ndarray:
    return np.array([np.frombuffer(one, np.float16) for one in packed], np.float32)
