"""The forms in which a transcript is written out, by the name that `--format` takes."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from transcription.words import Hypothesis, Seconds, text_of

if TYPE_CHECKING:
    from segmentation.stories import Story


@dataclass(frozen=True)
class Result:
    file: str
    language: str
    model: str
    system: str
    words: Hypothesis
    stories: "list[Story]"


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


def timecode(time: Seconds) -> str:
    minutes, seconds = divmod(int(time), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


FORMATS: dict[str, Callable[[Result], str]] = {"json": as_json, "txt": as_text}
