"""TTML captions, and the files of the Transcriber annotation tool."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import inf
from pathlib import Path
from typing import Any

from lxml import etree

from transcription.formats.rolling import captions_as_script
from transcription.formats.scripts import Script, Utterance, fault
from transcription.formats.text import text_lines
from transcription.formats.ttml_time import TimeBase
from transcription.words import Seconds

# lxml's element.
Element = Any


def read_xml(path: Path, is_self_decoding: bool) -> list[Script]:
    """Read TTML or a Transcriber file. Raises InputError.

    `is_self_decoding` is for a file that names its own code page, which the parser then decodes.
    """
    if is_self_decoding:
        root = _parsed(path.read_bytes(), None)
    else:
        root = _parsed("".join(text_lines(path)).encode(), "utf-8")
    for entity in root.iter(etree.Entity):
        raise fault(entity.getparent().sourceline, f"uses {entity}, which is not expanded")
    if _name(root) == "Trans":
        return [_transcriber(root)]
    if _name(root) != "tt":
        raise fault(root.sourceline, "opens XML that is neither TTML nor a Transcriber file")
    return [_ttml(root)]


def _parsed(content: bytes, encoding: str | None) -> Element:
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
        recover=True,
    )
    try:
        root = etree.fromstring(content.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError:
        root = None
    # A repeated id, or a prefix that was never declared, loses no word.
    for error in parser.error_log.filter_from_fatals():
        raise fault(error.line, f"is not well-formed XML ({error.message})")
    if root is None:
        raise fault(1, "is not well-formed XML")
    return root


def _name(element: Element) -> str:
    return str(re.split("[}:]", element.tag)[-1])


def _ttml(root: Element) -> Script:
    parameters = {re.split("[}:]", key)[-1]: value.strip() for key, value in root.attrib.items()}
    try:
        base = TimeBase.of(parameters)
    except (ValueError, ArithmeticError) as error:
        raise fault(
            root.sourceline, "has a frame rate, tick rate or drop mode that cannot be read"
        ) from error
    cues = [cue for body in root if _name(body) == "body" for cue in _cues(body, 0, None, base)]
    for mark in root.iter():
        if _name(mark) == "documentStartOfProgramme":
            cues = _from_start_of_programme(cues, _seconds(mark, mark.text, base) or 0)
            break
    return replace(captions_as_script(cues, "ttml"), ten_hours=base.seconds("10:00:00") or 0)


def _from_start_of_programme(cues: list[Utterance], origin: Seconds) -> list[Utterance]:
    """What ends before the programme starts is its slate, which nobody says."""
    within = [cue for cue in cues if (cue.end or 0) > origin or cue.start == origin]
    # Converters often count the times from zero, and leave the old start in the head.
    if len(within) < len(cues) / 2:
        return cues
    return [
        replace(
            cue,
            start=max(round((cue.start or 0) - origin, 6), 0),
            end=round((cue.end or 0) - origin, 6),
        )
        for cue in within
    ]


def _cues(
    element: Element, start: Seconds, end: Seconds | None, base: TimeBase
) -> Iterator[Utterance]:
    """An element's times count from its parent's start."""
    start, end = _span(element, start, end, base)
    if _name(element) != "p":
        for child in element:
            if _name(child) in ("div", "p"):
                yield from _cues(child, start, end, base)
                if element.get("timeContainer") == "seq":
                    start = _span(child, start, end, base)[1] or start
        return
    spans = [
        _span(one, start, end, base)
        for one in element.iter()
        if one is not element and one.get("begin")
    ]
    ends = [closing for _, closing in spans if closing is not None]
    opening = start if element.get("begin") or not spans else min(first for first, _ in spans)
    for before, after in pairwise(element):
        # Spans that are never on the screen together are not parts of one word.
        if (
            after.get("begin")
            and (_span(before, 0, None, base)[1] or inf) <= _span(after, 0, None, base)[0]
        ):
            after.text = f" {after.text or ''}"
    text = "".join(_text(element))
    if end is None and not spans and not element.get("begin") and text.strip():
        raise fault(element.sourceline, "has a caption with no times")
    yield Utterance([text], opening, max(ends, default=opening) if end is None else end)


def _span(
    element: Element, origin: Seconds, limit: Seconds | None, base: TimeBase
) -> tuple[Seconds, Seconds | None]:
    begin, end, length = (_seconds(element, element.get(n), base) for n in ("begin", "end", "dur"))
    zero = 0 if base.is_absolute else origin
    start = origin if begin is None else zero + begin
    return start, zero + end if end is not None else limit if length is None else start + length


def _seconds(element: Element, written: str | None, base: TimeBase) -> Seconds | None:
    if not (written := (written or "").strip()):
        return None
    if (seconds := base.seconds(written)) is None:
        raise fault(element.sourceline, f"has the time “{written}”, which cannot be read")
    return seconds


def _text(element: Element) -> Iterator[str]:
    yield re.sub(r"\s+", " ", element.text or "")
    for child in element:
        if _name(child) == "br":
            yield "\n"
        elif _name(child) == "span":
            yield from _text(child)
        yield re.sub(r"\s+", " ", child.tail or "")


def _transcriber(root: Element) -> Script:
    natives = {s.get("id"): s.get("dialect") != "nonnative" for s in root.iter("Speaker")}
    utterances: list[Utterance] = []
    sections, background = [], ""
    for section in root.iter("Section"):
        times = _time(section, "startTime"), _time(section, "endTime")
        sections.append(times[0])
        if section.get("type") == "nontrans":
            utterances.append(Utterance([], *times, is_ignored=True))
            continue
        for turn in section.iter("Turn"):
            # The start, text and background of each stretch that has one of each.
            stretches = [(_time(turn, "startTime"), [turn.text or ""], background)]
            for mark in turn:
                if mark.tag == "Background":
                    background = "" if mark.get("level") == "off" else mark.get("type", "other")
                if mark.tag in ("Sync", "Background"):
                    stretches.append((_time(mark, "time"), [], background))
                stretches[-1][1].append(mark.tail or "")
            ends = [*(start for start, _, _ in stretches[1:]), _time(turn, "endTime")]
            is_native = all(natives.get(one, True) for one in turn.get("speaker", "").split())
            utterances += [
                Utterance([text], start, end, condition=_condition(turn, behind, is_native))
                for (start, texts, behind), end in zip(stretches, ends, strict=True)
                if (text := " ".join(" ".join(texts).split()))
            ]
    language = root.get("{http://www.w3.org/XML/1998/namespace}lang", "")
    return Script(root.get("audio_filename", ""), "trs", utterances, sections, language)


def _condition(turn: Element, background: str, is_native: bool) -> str:
    """Return the turn's NIST focus condition. Speech that is hard in two ways is FX."""
    hardships = {
        "F2": turn.get("channel") == "telephone" or turn.get("fidelity") == "low",
        "F3": "music" in background,
        "F4": bool(background.replace("music", "").strip()),
        "F5": not is_native,
    }
    found = [name for name, applies in hardships.items() if applies]
    if found:
        return found[0] if len(found) == 1 else "FX"
    return "F1" if turn.get("mode") == "spontaneous" else "F0"


def _time(element: Element, attribute: str) -> Seconds:
    if not re.fullmatch(r"\d{1,9}(\.\d*)?", written := element.get(attribute, "").strip()):
        raise fault(element.sourceline, f"has no {attribute} in seconds")
    return float(written)
