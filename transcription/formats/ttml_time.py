"""TTML's time expressions, on the media or the SMPTE time base."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from transcription.words import Seconds

_CLOCK = re.compile(r"(\d{1,9}):(\d\d):(\d\d(?:\.\d+)?)(?:[:;](\d{1,9})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,20}(?:\.\d+)?)(h|ms|m|s|f|t)")
DROP_MODES = ("nonDrop", "dropNTSC", "dropPAL")


@dataclass(frozen=True)
class TimeBase:
    # The frames in a second of timecode, and how long each really lasts.
    frame_rate: int
    frame: Seconds
    tick: Seconds
    is_smpte: bool
    drop_mode: str
    # Whether each time is a timecode of its own, and does not count from its parent's start.
    is_absolute: bool

    @classmethod
    def of(cls, parameters: Mapping[str, str]) -> TimeBase:
        """Read the root's attributes. Raises ValueError or ArithmeticError."""
        is_smpte = parameters.get("timeBase") == "smpte"
        drop_mode = parameters.get("dropMode", "nonDrop") if is_smpte else "nonDrop"
        # Frames are dropped only to make up for this multiplier.
        usual = "1 1" if drop_mode == "nonDrop" else "1000 1001"
        times, per = map(int, re.split("[ :]+", parameters.get("frameRateMultiplier", usual)))
        rate = int(parameters.get("frameRate", 30))
        frame = per / times / rate
        tick = frame if "frameRate" in parameters else 1
        if "tickRate" in parameters:
            tick = 1 / int(parameters["tickRate"])
        if drop_mode not in DROP_MODES or min(frame, tick, rate) <= 0:
            raise ValueError
        is_absolute = is_smpte and parameters.get("markerMode") == "discontinuous"
        return cls(rate, frame, tick, is_smpte, drop_mode, is_absolute)

    def seconds(self, written: str) -> Seconds | None:
        """Return None for what is not a time."""
        if offset := _OFFSET.fullmatch(written):
            units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": self.frame, "t": self.tick}
            return float(offset[1]) * units[offset[2]]
        if not (clock := _CLOCK.fullmatch(written)):
            return None
        minutes, frames = 60 * int(clock[1]) + int(clock[2]), int(clock[4] or 0)
        seconds = 60 * minutes + float(clock[3])
        if not self.is_smpte:
            return seconds + frames * self.frame
        # A timecode counts frames, so at 29.97 a second its hour is not the clock's.
        return round((seconds * self.frame_rate + frames - self._dropped(minutes)) * self.frame, 6)

    def _dropped(self, minutes: int) -> int:
        """Count the frame numbers that the timecode has skipped by this minute."""
        if self.drop_mode == "dropNTSC":
            # Two at 30 frames a second, and four at 60.
            return round(self.frame_rate / 15) * (minutes - minutes // 10)
        return 4 * (minutes // 2 - minutes // 20) if self.drop_mode == "dropPAL" else 0
