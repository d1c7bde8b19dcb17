"""Read the words of plain text, captions, or the output of `bnsite transcribe`."""

import html
import json
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from transcription.errors import InputError, TextError
from transcription.languages import MODULES
from transcription.languages.base import bare_words
from transcription.languages.names import language_code
from transcription.lm.articles import read_lines
from transcription.words import Hypothesis, Origin, Seconds, Word, text_of, untimed

# About twenty-four hours of `transcribe` output.
LARGEST = 25 * 10**6
# A caption format's suffixes and the marks that its files have.
CAPTIONS = {
    "vtt": ({".vtt"}, r"\A\s*WEBVTT"),
    "srt": ({".srt"}, r"\A\s*(\d+\s+)?\d+:\d+:\d+[,.]\d+ *-->"),
    "ttml": ({".ttml", ".dfxp"}, r"<(\w+:)?tt\s[^>]*xmlns"),
    "ass": ({".ass", ".ssa"}, r"\A\s*\[Script Info\]"),
}
UNREAD_CAPTIONS = {".stl", ".trs", ".sbv", ".scc"}


@dataclass(frozen=True)
class Reading:
    words: Hypothesis
    language: str | None = None


def read_words(path: Path) -> Reading:
    """Raises InputError."""
    if path.suffix.lower() in UNREAD_CAPTIONS:
        raise InputError("that caption format is not read; convert it to SRT, WebVTT or TTML")
    try:
        text = "".join(read_lines(path, "the file", LARGEST))
    except TextError as error:
        raise InputError(str(error).rstrip(".")) from error
    if not text.strip():
        raise InputError("the file is empty")
    if re.match(r'\s*\{\s*"', text):
        return _transcript(text)
    for name, (suffixes, mark) in CAPTIONS.items():
        if path.suffix.lower() in suffixes or re.search(mark, text[:5000]):
            return Reading(_captions(text, name))
    return Reading(untimed(text))


def guess_language(words: Hypothesis) -> str:
    """Among the languages that have rules of their own."""
    sample = bare_words(text_of(words[:300]))
    # Most text is settled without loading four dictionaries.
    if sample.count("the") >= len(sample) / 50:
        return "en"
    from simplemma import is_known

    return max(MODULES, key=lambda code: sum(is_known(word, code) for word in sample))


def _transcript(text: str) -> Reading:
    try:
        document, end = json.JSONDecoder().raw_decode(text.strip())
        words = [
            Word(w["text"].strip(), float(w["start"]), float(w["end"]), 1)
            for w in document["words"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError("the file is JSON, but not the output of `bnsite transcribe`") from error
    if end < len(text.strip()):
        raise InputError("the file holds several transcripts; save each line as a file of its own")
    language = document.get("language")
    return Reading(words, language_code(language) if isinstance(language, str) else None)


def _captions(text: str, format_name: str) -> Hypothesis:
    try:
        cues = _cues(text.lstrip(), format_name)
    except KeyError as error:
        raise InputError("each paragraph of the captions needs its own begin and end") from error
    except Exception as error:  # Each parser has its own errors, and lets Python's through.
        raise InputError(f"the captions cannot be read ({str(error).rstrip('.')})") from error
    # The parsers pass over a cue whose times are broken, or take its words for another's.
    if not cues or (format_name in ("srt", "vtt") and text.count("-->") != len(cues)):
        raise InputError("the file has no captions, or one whose times are missing or broken")
    words = []
    for opening, closing, said in sorted(cues, key=lambda cue: cue[0]):
        texts = html.unescape(said).split()
        edges = np.linspace(opening, max(opening, closing), len(texts) + 1).round(3).tolist()
        words += [
            Word(t, *span, 1, Origin.SCRIPT) for t, span in zip(texts, pairwise(edges), strict=True)
        ]
    return words


def _cues(text: str, format_name: str) -> list[tuple[Seconds, Seconds, str]]:
    if format_name == "vtt":
        # Not pysubs2, which takes a file's notes and cue names for speech.
        import webvtt

        def seconds(time: Any) -> Seconds:
            return float(time.in_seconds() + time.milliseconds / 1000)

        return [
            (seconds(c.start_time), seconds(c.end_time), c.text)
            for c in webvtt.from_string(text).captions
        ]
    import pysubs2

    events = pysubs2.SSAFile.from_string(text, format_name).get_text_events()
    return [(event.start / 1000, event.end / 1000, event.plaintext) for event in events]
