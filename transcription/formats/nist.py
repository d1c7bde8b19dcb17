"""NIST's TRN, STM and CTM, with their alternatives, optional words and tags."""

import re
from collections.abc import Iterator
from math import isfinite

from transcription.formats.scripts import Part, Script, Utterance, fault
from transcription.words import Seconds

DEEPEST = 20
TRN_LINE = re.compile(r"(.*)\(([^()\s]+)(?:\s+-?[\d.]+)?\)\s*")
IGNORED = re.compile(r"(?i)ignore_time_segment_in_scoring")
_CONDITION = re.compile(r"(?i)f[0-5x]")
_MARKUP = re.compile(r"([{}/])|[^\s{}/]+")


def read_trn(lines: list[str]) -> list[Script]:
    """Read a TRN file as one script for each utterance. Raises InputError."""
    scripts: dict[str, Script] = {}
    for number, line in content_lines(lines):
        if not (match := TRN_LINE.fullmatch(line)):
            raise fault(number, "does not end in an utterance's id in brackets")
        if match[2].lower() in scripts:
            raise fault(number, f"repeats the id {match[2]}")
        scripts[match[2].lower()] = Script(match[2], "trn", [Utterance(_parts(match[1], number))])
    return list(scripts.values())


def read_stm(lines: list[str]) -> list[Script]:
    """Read an STM file as one script for each recording. Raises InputError."""
    utterances: dict[str, list[Utterance]] = {}
    for number, line in content_lines(lines):
        match = re.fullmatch(
            r"(\S+)\s+(\S+)\s+\S+\s+(\S+)\s+(\S+)(?:\s+<([^<>]*)>(?!\S))?(.*)", line
        )
        if not match:
            raise fault(number, "is not “file channel speaker start end words”")
        name, channel, start, end, labels, text = match.groups()
        times = seconds_in(start, number), seconds_in(end, number)
        if times[1] < times[0]:
            raise fault(number, "ends before it starts")
        conditions = filter(_CONDITION.fullmatch, map(str.strip, (labels or "").split(",")))
        is_ignored = bool(IGNORED.search(text))
        parts = [] if is_ignored else _parts(text, number)
        utterances.setdefault(name, []).append(
            Utterance(parts, *times, channel.lower(), next(conditions, "").upper(), is_ignored)
        )
    return _in_time_order(utterances, "stm")


def read_ctm(lines: list[str]) -> list[Script]:
    """Read a CTM file as one script for each recording. Raises InputError."""
    utterances: dict[str, list[Utterance]] = {}
    choice: list[list[Utterance]] | None = None
    for number, line in content_lines(lines):
        fields = line.split()
        if len(fields) < 5 or (
            len(fields) > 5 and not re.fullmatch(r"[-+.,\deE]+|NA|<NA>", fields[5])
        ):
            raise fault(number, "is not “file channel start length word [confidence]”")
        name, channel, start, length, word = fields[:5]
        own, mark = utterances.setdefault(name, []), word.upper()
        if mark in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
            if (choice is None) != (mark == "<ALT_BEGIN>"):
                raise fault(number, f"has {word} out of place")
            choice = [*(choice or []), []]
            if mark == "<ALT_END>":
                own += _alternatives(choice[:-1])
                choice = None
        elif not (choice and word == "@" and start == "*"):
            opening = seconds_in(start, number)
            said = Utterance(
                _word(word), opening, opening + seconds_in(length, number), channel.lower()
            )
            (choice[-1] if choice else own).append(said)
    if choice is not None:
        raise fault(len(lines), "ends the file inside <ALT_BEGIN>")
    return _in_time_order(utterances, "ctm")


def content_lines(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yield each line that is neither empty nor a comment, with its number."""
    stripped = enumerate(map(str.strip, lines), 1)
    return ((number, line) for number, line in stripped if line and not line.startswith(";;"))


def _in_time_order(utterances: dict[str, list[Utterance]], format_name: str) -> list[Script]:
    return [
        Script(name, format_name, sorted(own, key=lambda utterance: utterance.start or 0))
        for name, own in utterances.items()
    ]


def _alternatives(options: list[list[Utterance]]) -> list[Utterance]:
    """Join alternatives into one utterance, placed by its latest word as sclite does."""
    words = [word for option in options for word in option]
    if not words:
        return []
    latest = max(words, key=lambda word: (word.start or 0) + (word.end or 0))
    choice: Part = [[part for word in option for part in word.parts] for option in options]
    return [Utterance([choice], latest.start, latest.end, latest.channel)]


def seconds_in(written: str, line: int) -> Seconds:
    try:
        if isfinite(value := float(written.replace(",", "."))) and value >= 0:
            return value
    except ValueError:
        pass
    raise fault(line, f"has “{written}” where a time in seconds belongs")


def _parts(text: str, line: int) -> list[Part]:
    # The alternatives of each brace that is open, the whole text first.
    opened: list[list[list[Part]]] = [[[]]]
    for token in text.split():
        is_plain = len(opened) == 1 and "{" not in token and "}" not in token
        for piece in [token] if is_plain else (match[0] for match in _MARKUP.finditer(token)):
            if piece == "{" and len(opened) <= DEEPEST:
                opened.append([[]])
            elif piece == "}" and len(opened) > 1:
                choice = opened.pop()
                opened[-1][-1].append(choice)
            elif piece in "{}":
                raise fault(line, "has braces that do not pair up, or nest too deeply")
            elif piece == "/" and len(opened) > 1:
                opened[-1].append([])
            else:
                opened[-1][-1] += _word(piece)
    if len(opened) > 1:
        raise fault(line, "has a brace that is not closed")
    return opened[0][0]


def _word(token: str) -> list[Part]:
    """Parse one token. Tags follow a semicolon, and `@` stands for no word."""
    word = re.split(r"(?<!\\);", token)[0].replace("\\;", ";") if ";" in token else token
    if len(word) > 2 and word[0] == "(" and word[-1] == ")":
        return [{"optional": word[1:-1]}]
    return [] if word in ("@", "") else [word]
