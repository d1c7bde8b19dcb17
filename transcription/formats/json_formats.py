"""NeMo manifests, and what `bnsite transcribe` prints."""

import json
import re
from collections.abc import Iterator
from math import isfinite
from typing import Any

from transcription.errors import InputError
from transcription.formats.scripts import Script, Utterance, fault
from transcription.words import Seconds

_BETWEEN = re.compile(r"(?:\s|```\w*|(?:#|//).*)*")


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each value of JSON or JSON Lines, with the line that it starts on."""
    decoder, at, line, counted = json.JSONDecoder(), 0, 1, 0
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise fault(getattr(error, "lineno", line), "is not valid JSON") from error
        yield line, value


def lowered(row: Any) -> dict[str, Any]:
    """Return an object with its keys in lower case, or an empty one for any other value."""
    return (
        {key.strip().lower(): value for key, value in row.items()} if isinstance(row, dict) else {}
    )


def read_json(text: str, is_hypothesis: bool) -> list[Script]:
    """Read NeMo manifests, or the output of `bnsite transcribe`. Raises InputError."""
    transcripts: list[Script] = []
    manifest: dict[str, list[Utterance]] = {}
    for line, value in json_values(text):
        for row in map(lowered, value if isinstance(value, list) else [value]):
            try:
                if isinstance(row.get("words"), list):
                    transcripts.append(_transcript(row))
                else:
                    manifest.setdefault(_string(row["audio_filepath"]), []).append(
                        _entry(row, is_hypothesis)
                    )
            except (KeyError, TypeError, ValueError, OverflowError) as error:
                raise fault(
                    line,
                    "is not the output of `bnsite transcribe`, nor a NeMo manifest's row "
                    "with audio_filepath and text",
                ) from error
    for name, own in manifest.items():
        if len({utterance.start for utterance in own}) < len(own):
            raise InputError(f"the file has two rows for {name} that no offset tells apart")
    return transcripts + [
        Script(name, "manifest", sorted(own, key=lambda utterance: utterance.start or 0))
        for name, own in manifest.items()
    ]


def _transcript(row: dict[str, Any]) -> Script:
    words = [
        Utterance([_string(word["text"]).strip()], _seconds(word["start"]), _seconds(word["end"]))
        for word in row["words"]
    ]
    sections = [_seconds(story["start"]) for story in row.get("stories", ())]
    return Script(
        _string(row.get("file", "")), "words", words, sections, _string(row.get("language") or "")
    )


def _entry(row: dict[str, Any], is_hypothesis: bool) -> Utterance:
    # NeMo writes what it heard beside the reference.
    text = _string(row["pred_text" if is_hypothesis and "pred_text" in row else "text"])
    condition = _string(row.get("condition") or "")
    if row.get("offset") is None:
        return Utterance([text], condition=condition)
    start = _seconds(row["offset"])
    return Utterance([text], start, start + _seconds(row.get("duration") or 0), condition=condition)


def _string(value: Any) -> str:
    if not isinstance(value, str) or re.search("[\0\ud800-\udfff]", value):
        raise TypeError
    return value


def _seconds(value: Any) -> Seconds:
    if not isfinite(seconds := float(value)):
        raise ValueError
    return seconds
