"""The forms in which a transcript is written out, by the name that `--format` takes."""

import html
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING

from transcription.words import Hypothesis, Seconds, text_of

if TYPE_CHECKING:
    from segmentation.stories import Story
    from transcription.subtitles import Subtitle


@dataclass(frozen=True)
class Result:
    file: str
    language: str
    model: str
    system: str
    words: Hypothesis
    stories: "list[Story]"

    @property
    def name(self) -> str:
        return re.sub(r"\.[^\W\d]\w{1,3}$", "", PurePath(self.file).name)


@dataclass(frozen=True)
class Format:
    write: Callable[[Result], str]
    label: str
    media_type: str
    needs_times: bool = True
    # Whether several recordings can follow one another in one file.
    joins: bool = True


def as_json(result: Result) -> str:
    words = [
        {
            "text": word.text,
            "start": word.start,
            "end": word.end,
            "confidence": round(word.confidence, 3),
            "origin": word.origin,
        }
        for word in result.words
    ]
    stories = [
        {"title": s.title, "start": s.start, "end": s.end, "first_word": s.first_word}
        for s in result.stories
    ]
    return json.dumps(vars(result) | {"words": words, "stories": stories})


def as_text(result: Result) -> str:
    return stories_as_text(result.stories, result.words)


def stories_as_text(stories: "list[Story]", words: Hypothesis) -> str:
    return "\n\n".join(
        f"[{timecode(story.start) if story.end else f'word {story.first_word}'}] {story.title}\n"
        + text_of(words[story.first_word : story.first_word + story.word_count])
        for story in stories
    )


def as_srt(result: Result) -> str:
    return "\n".join(
        f"{number}\n{_times(subtitle).replace('.', ',')}\n"
        + "".join(f"{line.replace('-->', '→')}\n" for line in subtitle.lines)
        for number, subtitle in enumerate(_subtitles(result), 1)
    )


def as_vtt(result: Result) -> str:
    return "WEBVTT\n" + "".join(
        f"\n{_times(subtitle)}\n"
        + "".join(f"{html.escape(line, quote=False)}\n" for line in subtitle.lines)
        for subtitle in _subtitles(result)
    )


def as_ctm(result: Result) -> str:
    name = re.sub(r"[\s;]+", "_", result.name) or "recording"
    return "\n".join(
        f"{name} 1 {word.start:.3f} {word.end - word.start:.3f} {token} {word.confidence:.3f}"
        for word in result.words
        if (token := word.text.strip('.,;:?!…"“”„«»¿¡()'))
    )


def _subtitles(result: Result) -> "list[Subtitle]":
    from transcription.languages import get_language
    from transcription.subtitles import subtitles

    openings = [story.first_word for story in result.stories]
    return subtitles(result.words, get_language(result.language), openings)


def _times(subtitle: "Subtitle") -> str:
    def stamp(time: Seconds) -> str:
        seconds, thousandths = divmod(round(time * 1000), 1000)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{thousandths:03}"

    return f"{stamp(subtitle.start)} --> {stamp(subtitle.end)}"


def timecode(time: Seconds) -> str:
    minutes, seconds = divmod(int(time), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


FORMATS = {
    "txt": Format(as_text, "Text", "text/plain", needs_times=False),
    "srt": Format(as_srt, "SRT", "application/x-subrip", joins=False),
    "vtt": Format(as_vtt, "WebVTT", "text/vtt", joins=False),
    "ctm": Format(as_ctm, "CTM", "text/plain"),
    "json": Format(as_json, "JSON", "application/json", needs_times=False),
}
