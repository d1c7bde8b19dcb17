"""Name a file's tracks and channels."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Channel(NamedTuple):
    """One channel of a track or, without a `number`, all of them. Both count from zero."""

    track: int
    number: int | None = None

    def __str__(self) -> str:
        return f"{self.track + 1}" + ("" if self.number is None else f".{self.number + 1}")


def spell_channels(channels: Iterable[Channel]) -> str:
    """Write channels as people type them, counting from one.

    >>> spell_channels([Channel(0, 1), Channel(2)])
    '1.2+3'
    """
    return "+".join(map(str, channels))


def parse_channels(typed: str) -> tuple[Channel, ...]:
    """Parse channels as `spell_channels` writes them. Raises ValueError."""
    parts = [re.fullmatch(r" *([1-9]\d?)(?:\.([1-9]\d?))? *", p) for p in re.split("[+,]", typed)]
    if not all(parts):
        raise ValueError("give a track such as 2, a channel such as 1.2, or several such as 1+3")
    channels = (Channel(int(p[1]) - 1, int(p[2]) - 1 if p[2] else None) for p in parts if p)
    return tuple(dict.fromkeys(channels))


def share_sound(first: str, second: str) -> bool:
    """Tell whether two spellings of channels have any in common.

    >>> share_sound("1", "1.2+2"), share_sound("1.1", "1.2")
    (True, False)
    """
    return first == second or any(
        one.track == other.track and (one == other or None in (one.number, other.number))
        for one in parse_channels(first)
        for other in parse_channels(second)
    )
