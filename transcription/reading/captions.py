"""SRT, WebVTT and SBV. The libraries for these pass over a broken cue without a word."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from transcription.reading.scripts import Script, Utterance, fault
from transcription.words import Seconds

_STAMP = r"(?:(\d{1,4}):)?([0-5]?\d):([0-5]\d)(?:[.,](\d{1,9}))?"
TIMES = re.compile(rf"{_STAMP}(?:\s*-{{1,2}}>\s*|,){_STAMP}(?:\s.*)?")
_LOOKS_TIMED = re.compile(r"\S*\d:\S*\s*-->|.*-->\s*\S*\d:|\d+:\d\d:\S+,\d+:\d\d:\S+$")
_NOT_SAID = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)|Region:|X-TIMESTAMP-MAP")
_TAG = re.compile(
    r"<rt>[^<]*|</?(?:[ibusvc]|lang|ruby|rt|font|span|em|strong|br)(?:[.\s/][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
# A cue follows on from another if it starts this soon after that one ends.
NO_GAP: Seconds = 0.05


def read_captions(lines: list[str], format_name: str) -> list[Script]:
    cues = [
        Utterance([_plain(said)], *_times(times))
        for times, said in _cues(lines, format_name == "vtt")
    ]
    return [captions_as_script(cues, format_name)]


def read_ass(lines: list[str]) -> list[Script]:
    import pysubs2

    header = [line for line in lines if not line.startswith("Dialogue:")]
    try:
        parsed = pysubs2.SSAFile.from_string("".join(lines), "ass")
    except Exception as error:  # It lets Python's own errors through, and names no line.
        raise fault(len(header) + 1, f"or a later one cannot be read ({error})") from error
    cues = [
        Utterance([e.plaintext], e.start / 1000, e.end / 1000) for e in parsed.get_text_events()
    ]
    return [captions_as_script(cues, "ass")]


def captions_as_script(cues: list[Utterance], format_name: str) -> Script:
    """Live and automatic captions roll: each cue repeats the last one's words and adds some."""
    cues = sorted((cue for cue in cues if cue.text.strip()), key=lambda cue: cue.start or 0)
    repeats = [_repeated(before, after) for before, after in pairwise(cues)]
    if sum(map(bool, repeats)) > max(len(repeats) / 2, 1):
        cues[1:] = [
            replace(cue, parts=[" ".join(cue.text.split()[count:])])
            for cue, count in zip(cues[1:], repeats, strict=True)
        ]
    said = [replace(cue, parts=[" ".join(cue.text.split())]) for cue in cues if cue.text.strip()]
    return Script("", format_name, said)


def _repeated(before: Utterance, after: Utterance) -> int:
    """How many of a cue's first words are the last lines of the one before."""
    if (after.start or 0) - (before.end or 0) > NO_GAP:
        return 0
    lines, words = before.text.split("\n"), after.text.split()
    tails = (" ".join(lines[n:]).split() for n in range(len(lines)))
    return next((len(tail) for tail in tails if words[: len(tail)] == tail), 0)


def _cues(lines: list[str], is_vtt: bool) -> Iterator[tuple[re.Match[str], list[str]]]:
    has_begun = False
    for block in _blocks(lines):
        timed = [n for n, (_, line) in enumerate(block) if _LOOKS_TIMED.match(line)]
        number, opening = block[0]
        is_note = is_vtt and _NOT_SAID.match(opening)
        if not timed:
            is_style = is_vtt and not has_begun and block[-1][1].endswith(("}", ";", "#"))
            if not (is_note or is_style):
                raise fault(
                    number + (opening.isdecimal() and len(block) > 1),
                    "belongs to no cue: its times are missing",
                )
            continue
        # A cue may have a name in WebVTT, and a number in SRT.
        if not is_note and (timed[0] > 1 or (timed[0] and not (is_vtt or opening.isdecimal()))):
            raise fault(number, "belongs to no cue: its times are missing")
        has_begun = True
        for at, following in pairwise([*timed, len(block)]):
            if not (times := TIMES.fullmatch(block[at][1])):
                raise fault(block[at][0], "has times that cannot be read")
            said = [line for _, line in block[at + 1 : following]]
            # With no empty line between two cues, the second's number ends the first.
            is_numbered = following < len(block) and at and said and said[-1].isdecimal()
            yield times, said[:-1] if is_numbered else said


def _blocks(lines: list[str]) -> Iterator[list[tuple[int, str]]]:
    block: list[tuple[int, str]] = []
    for number, line in enumerate([*lines, ""], 1):
        if line.strip():
            block.append((number, line.strip().lstrip("\ufeff")))
        # YouTube starts a cue's text with a line that holds one space.
        elif block and not (line.strip("\n") and TIMES.fullmatch(block[-1][1])):
            yield block
            block = []


def _times(match: re.Match[str]) -> tuple[Seconds, Seconds]:
    start, end = (
        3600 * int(hours or 0) + 60 * int(minutes) + float(f"{seconds}.{fraction or 0}")
        for hours, minutes, seconds, fraction in (match.groups()[:4], match.groups()[4:])
    )
    return start, max(start, end)


def _plain(lines: list[str]) -> str:
    return html.unescape(
        _TAG.sub(lambda tag: " " * (tag[0][1:3].lower() == "br"), "\n".join(lines))
    )
