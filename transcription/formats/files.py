"""Tell a transcript's format, by its suffix or else by its content, and read it."""

import re
from pathlib import Path, PurePath

from transcription.errors import InputError
from transcription.formats import captions, microdvd, nist
from transcription.formats.json_formats import read_json
from transcription.formats.sami import read_sami
from transcription.formats.scripts import Script, Utterance
from transcription.formats.text import LARGEST, text_lines

# MicroDVD has none here, because several formats are called .sub.
SUFFIXES = {
    **{
        f".{name}": name
        for name in ("trn", "stm", "ctm", "srt", "vtt", "sbv", "ass", "json", "xml", "sami")
    },
    **{".ssa": "ass", ".jsonl": "json", ".smi": "sami", ".webvtt": "vtt"},
    **dict.fromkeys((".ttml", ".dfxp", ".itt", ".trs"), "xml"),
}
UNREAD = {".stl", ".scc", ".mcc", ".docx", ".doc", ".pdf", ".rtf", ".odt", ".eaf", ".textgrid"}
_ADVICE = "save it as plain text, SRT, WebVTT or TTML"
_NUMBER = r"\d+(?:\.\d*)?"
_PROLOGUE = r"\s*(?:(?:<\?[^>]*>|<!--(?:(?!-->).)*-->|<!DOCTYPE[^>]*>)\s*)*+"
_SAMI = re.compile(rf"{_PROLOGUE}<(?:sami|sync)[\s>]", re.IGNORECASE | re.DOTALL)
_XML = re.compile(rf"\s*<\?xml|{_PROLOGUE}<(?:(?:\w+:)?tt|Trans)[\s>]", re.DOTALL)
_STATES_CODE_PAGE = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)""", re.IGNORECASE)
# How formats that are not read begin. A transcript may open with <unk> or <s>, which never close.
_OTHER_MARKUP = re.compile(
    r"<(?:!doctype|html)|<(?!s>)(\w+)[\s>].*</\1>|\{\\rtf|%PDF-|#EXTM3U|Scenarist_SCC"
    r"|File Format=MacCaption|File type = \"ooText|\[INFORMATION\]|\{QTtext\}|# VobSub",
    re.IGNORECASE | re.DOTALL,
)
# The times that open a line of LRC, MPL2, TMPlayer, Spruce STL and the like.
_OTHER_TIMES = re.compile(
    r"\[\d+:\d\d\.\d+\]|\[\d+\]\[\d*\]|\d+:\d\d:\d\d[:=]\D|[\d:;.]{8,}[\s,]+\d+:\d\d:\d\d"
)


def read_scripts(
    path: Path, name: str | None = None, is_hypothesis: bool = False, language: str | None = None
) -> list[Script]:
    """Read a transcript in any format. Raises InputError.

    `name` is the file's own, where `path` is a temporary one. `language` chooses among the
    languages of a SAMI file.
    """
    suffix = PurePath(name or path).suffix.lower()
    if suffix in UNREAD:
        raise InputError(f"that format is not read; {_ADVICE}")
    if is_xml(path, suffix):
        from transcription.formats.xml_formats import read_xml

        return read_xml(path, _states_code_page(path))
    lines = text_lines(path)
    match format_name := _format_of(lines, suffix):
        case "trn" | "stm" | "ctm":
            return {"trn": nist.read_trn, "stm": nist.read_stm, "ctm": nist.read_ctm}[format_name](
                lines
            )
        case "srt" | "vtt" | "sbv":
            return captions.read_captions(lines, format_name)
        case "ass":
            return captions.read_ass(lines)
        case "sami":
            return read_sami("".join(lines), language)
        case "microdvd":
            return microdvd.read_microdvd(lines)
        case "json" | "xml":
            return read_json("".join(lines), is_hypothesis)
    _check_is_prose(lines)
    return [Script("", "txt", [Utterance([line.strip()]) for line in lines if line.strip()])]


def is_xml(path: Path, suffix: str) -> bool:
    """Tell whether a file is XML, by its suffix or its start. SAMI only looks like it."""
    if _states_code_page(path):
        return True
    opening = _opening(text_lines(path))
    is_named = bool(opening) and SUFFIXES.get(suffix) == "xml"
    return (is_named or bool(_XML.match(opening))) and not _SAMI.match(opening)


def _states_code_page(path: Path) -> bool:
    """Tell from a file's bytes whether it is XML that names an encoding other than Unicode."""
    try:
        with path.open("rb") as file:
            opening = file.read(300)
    except OSError:
        return False
    if path.stat().st_size > LARGEST:
        raise InputError(f"the file holds more than {LARGEST // 10**6} MB of text")
    return bool(_STATES_CODE_PAGE.match(opening)) and b"<sami" not in opening.lower()


def _opening(lines: list[str]) -> str:
    return "".join(lines).lstrip()[:10_000]


def _format_of(lines: list[str], suffix: str) -> str:
    """Players take SAMI, MicroDVD and WebVTT under any name, so people leave them misnamed."""
    opening = _opening(lines)
    if _SAMI.match(opening):
        return "sami"
    if microdvd.CUE.match(opening) or opening.startswith("{DEFAULT}"):
        return "microdvd"
    if opening.startswith("WEBVTT"):
        return "vtt"
    found = SUFFIXES.get(suffix) or _format_by_content(lines)
    if suffix == ".sub" and found not in ("srt", "sbv", "ass") and opening:
        raise InputError(f"the file is not MicroDVD, the one kind of .sub that is read; {_ADVICE}")
    return found


def _check_is_prose(lines: list[str]) -> None:
    filled = [line.strip() for line in lines if line.strip()]
    timed = sum(bool(_OTHER_TIMES.match(line)) for line in filled)
    if _OTHER_MARKUP.match("".join(lines).lstrip()) or timed > len(filled) / 4:
        raise InputError(f"the file holds markup or times in a format that is not read; {_ADVICE}")


def _format_by_content(lines: list[str]) -> str:
    content = [line for _, line in nist.content_lines(lines)]
    opening = "\n".join(content[:3])
    marks = {
        "srt": r"(\d+\n)?[\d:,.]+ *-->",
        "sbv": r"\d+:\d\d:[\d.]+,\d+:\d\d:[\d.]+\n",
        "ass": r"\[Script Info\]",
        "json": r'(\[\s*)?\{\s*"',
        "ctm": rf"\S+\s+\S+\s+{_NUMBER}\s+\d+\.\d+\s+\S+(\s+[-\d.]+)?(\n|$)",
        "stm": r"\S+\s+\S+\s+\S+\s+\d+\.\d+\s+\d+\.\d+(\s|$)",
    }
    if found := next((name for name, mark in marks.items() if re.match(mark, opening)), None):
        return found
    # Captions under a title go to their own reader, which names the line that is no cue.
    if any("-->" in line and captions.TIMES.match(line) for line in content):
        return "srt"
    if any(microdvd.CUE.match(line) for line in content):
        return "microdvd"
    if any(re.search(r"(?i)<sync\s+start", line) for line in content):
        return "sami"
    # "(applause)" may end a line of plain text, but an id has a digit or a mark in it.
    ids = sum(
        bool((m := nist.TRN_LINE.fullmatch(line)) and re.search(r"[\d_-]", m[2]))
        for line in content
    )
    return "trn" if ids > 0.8 * len(content) else "txt"
