"""SAMI: loose HTML, in which a caption lasts until the next SYNC of its language.

pycaption drops the text of a SYNC that has no paragraph, and pysubs2 runs the languages together.
"""

import re
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser

from transcription.formats.rolling import captions_as_script
from transcription.formats.scripts import Script, Utterance, fault, open_ended
from transcription.languages.names import language_code
from transcription.words import Seconds


@dataclass
class _Paragraph:
    start: Seconds
    # Its class. SAMI has one for each language.
    style: str = ""
    is_speaker: bool = False
    pieces: list[str] = field(default_factory=list)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[_Paragraph] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: (value or "").strip().lower() for name, value in attrs}
        if tag == "sync":
            if not (start := re.fullmatch(r"(\d{1,12}(?:\.\d+)?)(?:ms)?", given.get("start", ""))):
                raise fault(self.getpos()[0], "has a SYNC with no start in milliseconds")
            self.paragraphs.append(_Paragraph(float(start[1]) / 1000))
        elif tag == "p" and self.paragraphs:
            last = self.paragraphs[-1]
            if not last.style and not "".join(last.pieces).strip():
                self.paragraphs.pop()
            self.paragraphs.append(
                _Paragraph(last.start, given.get("class", ""), given.get("id") == "source")
            )
        elif tag == "br" and self.paragraphs:
            self.paragraphs[-1].pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if self.paragraphs and not self.paragraphs[-1].is_speaker:
            self.paragraphs[-1].pieces.append(re.sub(r"\s+", " ", data))


def read_sami(text: str, language: str | None) -> list[Script]:
    """Read the captions in `language` if the file has those, or else its first language's."""
    parser = _Parser()
    try:
        parser.feed(text.replace("\xa0", " "))
        parser.close()
    except AssertionError as error:  # What html.parser raises for a broken declaration.
        raise fault(parser.getpos()[0], "has markup that cannot be read") from error
    if not parser.paragraphs:
        raise fault(1, "opens a file with no SYNC, so it holds no SAMI captions")
    tracks = _tracks(text, parser.paragraphs)
    chosen = language if language in tracks.values() else next(iter(tracks.values()), None)
    screens: dict[Seconds, list[str]] = {}
    for paragraph in parser.paragraphs:
        if tracks.get(paragraph.style, chosen) == chosen:
            screens.setdefault(paragraph.start, []).append("".join(paragraph.pieces))
    cues = [Utterance(["\n".join(rows)], start) for start, rows in sorted(screens.items())]
    script = captions_as_script(open_ended(cues), "sami")
    return [replace(script, language=language_code(chosen or "") or "")]


def _tracks(text: str, paragraphs: list[_Paragraph]) -> dict[str, str]:
    """Give the language of each class that has one, in order of use. Others only style text."""
    declared = dict(
        re.findall(r"\.([\w-]{1,40})\s*\{[^{}]{0,500}?\blang\s*:\s*([a-z]+)", text.lower())
    )
    tracks = {}
    for style in dict.fromkeys(paragraph.style for paragraph in paragraphs):
        # By custom, a class such as ENCC or ENUSCC starts with its language.
        if code := declared.get(style) or (style.endswith("cc") and style[:2]):
            tracks[style] = language_code(code) or code
    return tracks
