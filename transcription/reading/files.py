"""Tell a transcript's format, by its suffix or else by its content, and read it."""

import re
from pathlib import Path, PurePath

from transcription.errors import InputError, TextError
from transcription.lm.articles import read_lines
from transcription.reading import captions, nist
from transcription.reading.json_formats import read_json
from transcription.reading.scripts import Script, Utterance

# About twenty-four hours of `transcribe` output.
LARGEST = 25 * 10**6
SUFFIXES = {
    **{
        f".{name}": name
        for name in ("trn", "stm", "ctm", "srt", "vtt", "sbv", "ass", "json", "xml")
    },
    **{".ssa": "ass", ".jsonl": "json", ".ttml": "xml", ".dfxp": "xml", ".trs": "xml"},
}
UNREAD = {".stl", ".scc", ".docx", ".doc", ".pdf", ".rtf", ".odt", ".eaf", ".textgrid"}
_NUMBER = r"\d+(?:\.\d*)?"


def read_scripts(path: Path, name: str | None = None, is_hypothesis: bool = False) -> list[Script]:
    """`name` is the file's own, where `path` is a temporary one. Raises InputError."""
    suffix = PurePath(name or path).suffix.lower()
    if suffix in UNREAD:
        raise InputError("that format is not read; save it as plain text, SRT, WebVTT or TTML")
    if is_xml(path, suffix):
        from transcription.reading.xml_formats import read_xml

        return read_xml(path)
    lines = text_lines(path)
    match format_name := SUFFIXES.get(suffix) or _format_by_content(lines):
        case "trn" | "stm" | "ctm":
            return {"trn": nist.read_trn, "stm": nist.read_stm, "ctm": nist.read_ctm}[format_name](
                lines
            )
        case "srt" | "vtt" | "sbv":
            return captions.read_captions(lines, format_name)
        case "ass":
            return captions.read_ass(lines)
        case "json" | "xml":
            return read_json("".join(lines), is_hypothesis)
    return [Script("", "txt", [Utterance([line.strip()]) for line in lines if line.strip()])]


def text_lines(path: Path) -> list[str]:
    try:
        return list(read_lines(path, "the file", LARGEST))
    except TextError as error:
        raise InputError(str(error).rstrip(".")) from error


def is_xml(path: Path, suffix: str) -> bool:
    """Asked of the bytes, because XML states its own encoding."""
    try:
        with path.open("rb") as file:
            opening = file.read(300).removeprefix(b"\xef\xbb\xbf").lstrip()
    except OSError:
        return False
    if path.stat().st_size > LARGEST:
        raise InputError(f"the file holds more than {LARGEST // 10**6} MB of text")
    return bool(opening) and (
        SUFFIXES.get(suffix) == "xml"
        or bool(re.match(rb"<\?xml|<(\w+:)?tt[\s>]|<Trans\b", opening))
    )


def _format_by_content(lines: list[str]) -> str:
    content = [line for _, line in nist.content_lines(lines)]
    opening = "\n".join(content[:3])
    marks = {
        "vtt": r"WEBVTT",
        "srt": r"(\d+\n)?[\d:,.]+ *-->",
        "sbv": r"\d+:\d\d:[\d.]+,\d+:\d\d:[\d.]+\n",
        "ass": r"\[Script Info\]",
        "json": r'(\[\s*)?\{\s*"',
        "ctm": rf"\S+\s+\S+\s+{_NUMBER}\s+\d+\.\d+\s+\S+(\s+[-\d.]+)?(\n|$)",
        "stm": r"\S+\s+\S+\s+\S+\s+\d+\.\d+\s+\d+\.\d+(\s|$)",
    }
    if found := next((name for name, mark in marks.items() if re.match(mark, opening)), None):
        return found
    # "(applause)" may end a line of plain text, but an id has a digit or a mark in it.
    ids = sum(
        bool((m := nist.TRN_LINE.fullmatch(line)) and re.search(r"[\d_-]", m[2]))
        for line in content
    )
    return "trn" if ids > 0.8 * len(content) else "txt"
