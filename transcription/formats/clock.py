"""Put captions on their recording's clock. A broadcast master's timecode starts at 10:00:00."""

from dataclasses import replace

from transcription.audio.containers import LONGEST
from transcription.errors import InputError
from transcription.formats.scripts import Script
from transcription.words import Seconds

CAPTION_FORMATS = {"srt", "vtt", "sbv", "ass", "ttml", "sami", "microdvd"}
# The line-up before 10:00:00 may have a caption.
LINE_UP: Seconds = 120
# Live captions run this late, so the last may come after the sound has ended.
LAG: Seconds = 15


def on_media_clock(script: Script, duration: Seconds | None, is_trusted: bool = False) -> Script:
    """Subtract a 10:00:00 clock, unless the recording is long enough to hold the times as they are.

    `duration` is None where there is no recording. Raises InputError for captions past the limit
    on a recording's length, or outside this recording: any of them if their times are trusted,
    and otherwise all of them, since a script may run on after an excerpt has ended.
    """
    if script.format not in CAPTION_FORMATS or not script.utterances:
        return script
    starts = [cue.start or 0 for cue in script.utterances]
    first, last = min(starts), max(starts)
    fits = duration is not None and last <= duration + LAG
    has_clock = first >= script.ten_hours - LINE_UP and last >= script.ten_hours and not fits
    # Captions that start at 13:00:00 have no such clock, or they would open with hours of silence.
    origin = script.ten_hours if has_clock and first < script.ten_hours + 3600 else 0
    if duration is not None and (last if is_trusted else first) - origin > duration + LAG:
        raise InputError(
            f"the captions run from {_clock(first)} to {_clock(last)}, which is outside the "
            f"recording's {_clock(duration)}"
        )
    if last - origin > LONGEST:
        raise InputError(
            f"the captions run to {_clock(last)}, past the limit of {LONGEST / 3600:g} hours"
        )
    cues = []
    for cue in script.utterances:
        start = max(round((cue.start or 0) - origin, 3), 0)
        # A last cue is often left on the screen for ever.
        end = min(round((cue.end or 0) - origin, 3), (duration or LONGEST) + LAG)
        cues.append(replace(cue, start=start, end=max(start, end)))
    return replace(script, utterances=cues)


def _clock(seconds: Seconds) -> str:
    return f"{seconds // 3600:.0f}:{seconds % 3600 // 60:02.0f}:{int(seconds % 60):02}"
