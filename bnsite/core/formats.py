"""The forms in which a transcript is written out, by the name that `--format` takes."""

import html
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePath
from typing import TYPE_CHECKING

from transcription.languages.names import language_name
from transcription.transcripts.passages import Passage, gaps_by_story, passages
from transcription.words import Hypothesis, Seconds, Stretch, text_of

if TYPE_CHECKING:
    from segmentation.stories import Story
    from transcription.diarisation.introductions import Introduction
    from transcription.transcripts.subtitles import Subtitle

# The starts of a tag, an entity and a style code such as {\an8} or {y:i}, and the arrow of times.
_SRT_MARKUP = re.compile(r"<(?=[/\w])|&(?=#?\w+;)|\{(?=\\|\w:)|-->")
_SRT_ESCAPES = {"<": "&lt;", "&": "&amp;", "{": "&#123;", "-->": "→"}


@dataclass(frozen=True)
class Result:
    file: str
    language: str
    model: str
    system: str
    words: Hypothesis
    stories: list[Story]
    # Each is empty, or has a value for each word.
    speakers: Sequence[str] = ()
    spoken: Sequence[bool] = ()
    gaps: Sequence[Stretch] = ()
    notices: Sequence[str] = ()
    # The model's commit on the hub, if it came from there.
    revision: str = ""
    # The stretches that another model made, as `Transcript.retranscribed` has them.
    retranscribed: Sequence[dict[str, object]] = ()
    # By the speaker whom they name.
    introductions: Mapping[str, Introduction] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        """Each word's speaker, as a reader sees it."""
        names = {key: f"{one.name} (suggested)" for key, one in self.introductions.items()}
        return [names.get(speaker, speaker) for speaker in self.speakers]

    @property
    def turns(self) -> dict[int, str]:
        """By its first word, the speaker of each turn. One voice with no name needs no label."""
        labels = self.labels
        own = {n: name for n, name in enumerate(labels) if not n or name != labels[n - 1]}
        return own if set(own.values()) - {"Speaker 1"} else {}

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
    needs_speakers: bool = False


def as_json(result: Result) -> str:
    from transcription.scoring.estimate import Estimator

    words: list[dict[str, object]] = [
        {
            "text": word.text,
            "start": word.start,
            "end": word.end,
            "confidence": round(word.confidence, 3),
            "origin": word.origin,
            "language": word.language or result.language,
        }
        for word in result.words
    ]
    for name, values in (("speaker", result.speakers), ("spoken", result.spoken)):
        for word, value in zip(words, values, strict=False):
            word[name] = value
    stories = [
        {name: getattr(story, name) for name in ("title", "start", "end", "first_word", "kind")}
        for story in result.stories
    ]
    names = "file", "language", "model", "revision", "system"
    about = {name: getattr(result, name) for name in names}
    estimate = Estimator(result.language, result.model, result.system, result.retranscribed)
    # An alignment lists a script's words whether they were spoken or not.
    found = None if result.spoken else estimate(result.words, result.gaps)
    about["estimated_error_rate"] = found.rate if found else None
    about["is_estimate_rough"] = bool(found and found.is_rough)
    if result.retranscribed:
        about["retranscribed"] = result.retranscribed
    gaps = [gap._replace(language=gap.language or result.language)._asdict() for gap in result.gaps]
    rest = {"words": words, "stories": stories, "gaps": gaps, "notices": list(result.notices)}
    names_said = [{"speaker": key} | one._asdict() for key, one in result.introductions.items()]
    return json.dumps(about | rest | ({"suggested_names": names_said} if names_said else {}))


def as_text(result: Result) -> str:
    speakers = result.labels if result.turns else ()
    if not result.stories:
        return "\n".join(map(_line, passages([], [], result.gaps)))
    return stories_as_text(result.stories, result.words, speakers, result.gaps)


def stories_as_text(
    stories: list[Story],
    words: Hypothesis,
    speakers: Sequence[str] = (),
    gaps: Sequence[Stretch] = (),
) -> str:
    parts = []
    own_gaps = gaps_by_story(gaps, [story.start for story in stories])
    for story, its_gaps in zip(stories, own_gaps, strict=True):
        place = timecode(story.start) if story.end else f"word {story.first_word}"
        own = slice(story.first_word, story.first_word + story.word_count)
        kind = "" if story.kind == "story" else f" ({story.kind})"
        lines = map(_line, passages(words[own], speakers[own], its_gaps))
        parts.append("\n".join([f"[{place}] {story.title}{kind}", *lines]))
    return "\n\n".join(parts)


def _line(passage: Passage[str]) -> str:
    if passage.gap:
        return f"[{describe_gap(passage.gap)}]"
    speaker = f"{passage.speaker}: " if passage.speaker else ""
    language = f"[in {language_name(passage.language)}] " if passage.language else ""
    return speaker + language + text_of(passage.words)


def describe_gap(gap: Stretch) -> str:
    speech = f"speech in {language_name(gap.language)}" if gap.language else "speech"
    return f"{timecode(gap.start)}–{timecode(gap.end)}: {speech} that is not transcribed"


def as_srt(result: Result) -> str:
    return "\n".join(
        f"{number}\n{_times(subtitle).replace('.', ',')}\n"
        + "".join(f"{_srt_text(line)}\n" for line in subtitle.lines)
        for number, subtitle in enumerate(_subtitles(result), 1)
    )


def _srt_text(line: str) -> str:
    """Escape only what a player would take for markup, since some show escapes as they are."""
    return _SRT_MARKUP.sub(lambda found: _SRT_ESCAPES[found[0]], line)


def as_vtt(result: Result) -> str:
    cues = []
    for subtitle in _subtitles(result):
        text = html.escape("\n".join(subtitle.lines), quote=False)
        text = f"<lang {subtitle.language}>{text}</lang>" if subtitle.language else text
        cues.append(f"\n{_times(subtitle)}\n{text}\n")
    return "WEBVTT\n" + "".join(cues)


def as_ctm(result: Result) -> str:
    name = _nist_name(result)
    return "\n".join(
        f"{name} 1 {word.start:.3f} {word.end - word.start:.3f} {token} {word.confidence:.3f}"
        for word in result.words
        if (token := word.text.strip('.,;:?!…"“”„«»¿¡()'))
    )


def as_rttm(result: Result) -> str:
    from transcription.formats.rttm import turns_in, write_rttm

    turns = turns_in(zip(result.words, result.speakers, strict=False))
    return write_rttm(_nist_name(result), turns)


def _nist_name(result: Result) -> str:
    return re.sub(r"[\s;]+", "_", result.name) or "recording"


def _subtitles(result: Result) -> list[Subtitle]:
    from transcription.languages import get_language
    from transcription.transcripts.subtitles import subtitles

    words, turns = list(result.words), result.turns
    languages = pairwise(["", *(word.language for word in words)])
    switches = {n: code for n, (before, code) in enumerate(languages) if code != before}
    labels = [(n, f"in {language_name(code)}") for n, code in switches.items() if code]
    for n, name in [*labels, *turns.items()]:
        words[n] = words[n]._replace(text=f"[{name}] {words[n].text}")
    boundaries = [*turns, *switches, *(story.first_word for story in result.stories)]
    return subtitles(words, get_language(result.language), boundaries)


def _times(subtitle: Subtitle) -> str:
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
    "rttm": Format(as_rttm, "RTTM", "text/plain", needs_speakers=True),
    "json": Format(as_json, "JSON", "application/json", needs_times=False),
}
