import re
from typing import NamedTuple


class Tolerance(NamedTuple):
    """How far a boundary may be from the true one."""

    size: float
    # "s" for seconds, or "w" for words.
    unit: str

    def __str__(self) -> str:
        return f"{self.size:g}{self.unit}"


def read_tolerance(typed: str) -> Tolerance:
    """Parse a tolerance such as "5s" or "15 words". Raises ValueError.

    >>> read_tolerance("15 words")
    Tolerance(size=15.0, unit='w')
    """
    if not (
        match := re.fullmatch(
            r"(\d{1,5}(?:\.\d+)?) ?(s|sec|seconds?|w|words?)", typed.strip().lower()
        )
    ):
        raise ValueError("give seconds or words, as in 5s or 15w")
    return Tolerance(float(match[1]), match[2][0])
