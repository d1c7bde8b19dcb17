"""MicroDVD: `{first frame}{last frame}text`. pysubs2 skips a broken or open-ended line."""

import re

from transcription.formats.captions import plain_text
from transcription.formats.rolling import captions_as_script
from transcription.formats.scripts import Script, Utterance, fault, open_ended

# For a file that does not state its own.
USUAL_FRAME_RATE = 25.0
CUE = re.compile(r"\{(\d{1,9})\}\s*\{(\d{0,9})\}(.*)")
_RATE = re.compile(r"\{[01]\}\{[01]\}\s*([1-9]\d{1,2}(?:[.,]\d+)?)")
# Such as {y:i}, or the slash that sets a line in italics.
_STYLE = re.compile(r"\{[a-zA-Z]:[^{}]*\}|^/")


def read_microdvd(lines: list[str]) -> list[Script]:
    """Read MicroDVD captions. Raises InputError."""
    rate = USUAL_FRAME_RATE
    cues: list[Utterance] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if not cues and (stated := _RATE.fullmatch(line)):
            rate = float(stated[1].replace(",", "."))
        elif cue := CUE.fullmatch(line):
            start = int(cue[1]) / rate
            end = max(start, int(cue[2]) / rate) if cue[2] else None
            rows = [_STYLE.sub("", row) for row in cue[3].split("|")]
            cues.append(Utterance([plain_text(rows)], start, end))
        elif line and not line.upper().startswith("{DEFAULT}"):
            raise fault(number, "is not MicroDVD's “{first frame}{last frame}text”")
    return [captions_as_script(open_ended(cues), "microdvd")]
