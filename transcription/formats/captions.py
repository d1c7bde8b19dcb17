"""SRT, WebVTT and SBV. The libraries for these pass over a broken cue without a word."""

import html
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from transcription.formats.hls import Lines, Segment, join_segments, split_segments, stream_offset
from transcription.formats.rolling import captions_as_script
from transcription.formats.scripts import Script, Utterance, fault
from transcription.words import Seconds

_STAMP = r"(?:(\d{1,9}):)?([0-5]?\d):([0-5]\d)(?:[.,](\d{1,9}))?"
TIMES = re.compile(rf"{_STAMP}(?:\s*-{{1,2}}>\s*|,){_STAMP}(?:\s.*)?")
_LOOKS_TIMED = re.compile(r"\S*\d:\S*\s*-->|.*-->\s*\S*\d:|\d+:\d\d:\S+,\d+:\d\d:\S+$")
_NOT_SAID = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)|Region:|X-TIMESTAMP-MAP")
# YouTube's automatic captions time each word so, and always roll.
_YOUTUBE_WORD = re.compile(r"<\d\d:[\d:.]+><c>")
_TAG = re.compile(
    r"<rt>[^<]*|</?(?:[ibusvc]|lang|ruby|rt|font|span|em|strong|br)(?:[.\s/][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}|\[br\]",
    re.IGNORECASE,
)


def read_captions(lines: list[str], format_name: str) -> list[Script]:
    """Read SRT, WebVTT or SBV. Raises InputError, which names the faulty line.

    >>> (script,) = read_captions(["1", "00:00:01,000 --> 00:00:03,000", "Good evening."], "srt")
    >>> [(word.text, word.start) for word in script.words()]
    [('Good', 1.0), ('evening.', 2.0)]
    """
    numbered = list(enumerate(lines, 1))
    if format_name == "vtt":
        cues = join_segments(
            Segment(_utterances(own, is_vtt=True), stream_offset(own))
            for own in split_segments(numbered)
        )
    else:
        cues = _utterances(numbered, is_vtt=False)
    return [captions_as_script(cues, format_name, any(map(_YOUTUBE_WORD.search, lines)))]


def read_ass(lines: list[str]) -> list[Script]:
    """Read SubStation Alpha captions. Raises InputError."""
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


def plain_text(lines: list[str]) -> str:
    """Join a cue's lines, without their tags and entities."""
    text = _TAG.sub(lambda tag: "\n" * (tag[0][1:3].lower() == "br"), "\n".join(lines))
    # Cues are compared with one another, so an accent must be spelt one way.
    return unicodedata.normalize("NFC", html.unescape(text))


def _utterances(lines: Lines, is_vtt: bool) -> list[Utterance]:
    return [Utterance([plain_text(said)], *_times(times)) for times, said in _cues(lines, is_vtt)]


def _cues(lines: Lines, is_vtt: bool) -> Iterator[tuple[re.Match[str], list[str]]]:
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


def _blocks(lines: Lines) -> Iterator[Lines]:
    block: Lines = []
    for number, line in [*lines, (0, "")]:
        if line.strip():
            block.append((number, line.strip()))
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
