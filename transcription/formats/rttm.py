"""NIST's RTTM: who spoke when, one turn a line."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from transcription.errors import InputError
from transcription.formats.nist import content_lines, seconds_in
from transcription.formats.scripts import fault
from transcription.words import Seconds, Word

# The format's other kinds of line, which say nothing of turns.
OTHER_TYPES = frozenset({
    "A/P", "CB", "EDIT", "FILLER", "IP", "LEXEME", "NO_RT_METADATA", "NON-LEX", "NON-SPEECH",
    "NOSCORE", "SEGMENT", "SPKR-INFO", "SU",
})  # fmt: skip
# Silence that is longer than this parts two turns of one speaker.
LONGEST_PAUSE: Seconds = 1
LATEST: Seconds = 1e7
_BLANK = "<NA>"
_LAYOUT = "is not “SPEAKER file channel start length <NA> <NA> name”"


class SpeakerTurn(NamedTuple):
    start: Seconds
    end: Seconds
    speaker: str


def read_rttm(lines: list[str]) -> dict[str, list[SpeakerTurn]]:
    """Return each recording's turns, in order. They may overlap. Raises InputError.

    >>> read_rttm(["SPEAKER news 1 0.5 2 <NA> <NA> Ana <NA> <NA>"])
    {'news': [SpeakerTurn(start=0.5, end=2.5, speaker='Ana')]}
    """
    turns: dict[str, list[SpeakerTurn]] = {}
    for number, line in content_lines(lines):
        kind, *fields = line.lstrip("\ufeff").split() or ["#"]
        if kind.upper() in OTHER_TYPES or kind.startswith("#"):
            continue
        fields = _with_file_joined(fields)
        if kind.upper() != "SPEAKER" or len(fields) < 7:
            raise fault(number, _LAYOUT)
        start, length = (seconds_in(field, number) for field in fields[2:4])
        if start + length > LATEST:
            raise fault(number, "ends later than any recording")
        if not (speaker := _name_in(fields[6:])):
            raise fault(number, "names no speaker")
        if (end := round(start + length, 3)) > (start := round(start, 3)):
            turns.setdefault(fields[0], []).append(SpeakerTurn(start, end, speaker))
    if not turns:
        raise InputError("it holds no turns of speakers")
    return {name: sorted(own) for name, own in turns.items()}


def write_rttm(name: str, turns: Iterable[SpeakerTurn]) -> str:
    return "\n".join(
        f"SPEAKER {_one_field(name)} 1 {start:.3f} {end - start:.3f} {_BLANK} {_BLANK} "
        f"{_one_field(speaker)} {_BLANK} {_BLANK}"
        for start, end, speaker in turns
    )


def turns_in(words: Iterable[tuple[Word, str]]) -> list[SpeakerTurn]:
    """Join words, each with its speaker, into turns."""
    turns: list[SpeakerTurn] = []
    for word, speaker in words:
        if turns and turns[-1].speaker == speaker and word.start - turns[-1].end <= LONGEST_PAUSE:
            turns[-1] = turns[-1]._replace(end=max(word.end, turns[-1].end))
        else:
            turns.append(SpeakerTurn(word.start, word.end, speaker))
    return turns


def _with_file_joined(fields: list[str]) -> list[str]:
    """Some programs write a file's name with its spaces. The first blank then comes late."""
    extra = fields.index(_BLANK) - 4 if _BLANK in fields else 0
    if extra > 0 and fields[extra + 5 : extra + 6] == [_BLANK] and len(fields) > extra + 6:
        return [" ".join(fields[: extra + 1]), *fields[extra + 1 :]]
    return fields


def _name_in(fields: list[str]) -> str:
    """Take off the confidence and look-ahead that may follow a name, which may hold spaces."""
    end = len(fields)
    # A whole number is more likely part of the name, as in "Speaker 2".
    while end > 1 and re.fullmatch(r"(?i)<NA>|NA|\d*\.\d+", fields[end - 1]):
        end -= 1
    return "" if fields[0].upper() == _BLANK else " ".join(fields[:end])


def _one_field(text: str) -> str:
    return "_".join(text.split()) or "_"
