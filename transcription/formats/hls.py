"""Join the WebVTT segments of an HLS stream, which come one after another in one file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from transcription.formats.scripts import Utterance, fault
from transcription.words import Seconds

# Each line, with its number in the file.
Lines = list[tuple[int, str]]
MPEG_TICKS = 90_000
# MPEG's clock has 33 bits, so it starts again every 26.5 hours.
MPEG_PERIOD: Seconds = 2**33 / MPEG_TICKS
SAME_TIME: Seconds = 0.05
_MAP = "X-TIMESTAMP-MAP"


@dataclass(frozen=True)
class Segment:
    cues: list[Utterance]
    # The stream's clock less the cues' own, if the segment says.
    offset: Seconds | None


def split_segments(lines: Lines) -> Iterator[Lines]:
    """Split at each header, whether or not an empty line comes before it."""
    segment: Lines = []
    has_cues = False
    for number, line in lines:
        if re.match(r"WEBVTT(\s|$)", line) or (has_cues and line.startswith(_MAP)):
            yield segment
            segment, has_cues = [], False
        segment.append((number, line))
        has_cues = has_cues or "-->" in line
    yield segment


def stream_offset(segment: Lines) -> Seconds | None:
    """Read a segment's X-TIMESTAMP-MAP."""
    for number, line in segment:
        if line.startswith(_MAP):
            ticks = re.search(r"MPEGTS:\s*(\d{1,20})", line)
            local = re.search(r"LOCAL:\s*(?:(\d{1,9}):)?(\d\d):(\d\d(?:\.\d+)?)", line)
            if not ticks or not local:
                raise fault(number, f"has an {_MAP} that cannot be read")
            hours, minutes, seconds = (float(part or 0) for part in local.groups())
            return int(ticks[1]) / MPEG_TICKS - (3600 * hours + 60 * minutes + seconds)
    return None


def join_segments(segments: Iterable[Segment]) -> list[Utterance]:
    """Put the cues on the first segment's clock. One that spans segments is given once."""
    joined: list[Utterance] = []
    # Where in `joined` each text of the segment before is.
    shown: dict[str, int] = {}
    origin, shift = None, 0.0
    for segment in segments:
        if segment.offset is not None:
            origin = segment.offset if origin is None else origin
            half = MPEG_PERIOD / 2
            shift = (segment.offset - origin + half) % MPEG_PERIOD - half
        before, shown = shown, {}
        for cue in segment.cues:
            start, end = (max(round((time or 0) + shift, 3), 0) for time in (cue.start, cue.end))
            at = before.pop(cue.text, None)
            # A packager either sends a cue again whole, or cuts it at the segment's edge.
            if (
                at is not None
                and (joined[at].start or 0) - SAME_TIME
                <= start
                <= (joined[at].end or 0) + SAME_TIME
            ):
                joined[at] = replace(joined[at], end=max(end, joined[at].end or 0))
            else:
                at = len(joined)
                joined.append(replace(cue, start=start, end=end))
            shown[cue.text] = at
    return joined
