"""The quality levels. They are apart from the catalogue, so that `--help` loads no models' code."""

from enum import StrEnum


class Quality(StrEnum):
    FAST = "fast"
    BALANCED = "balanced"
    BEST = "best"
