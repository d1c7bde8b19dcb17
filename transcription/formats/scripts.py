"""What every reader returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from transcription.errors import InputError
from transcription.words import Hypothesis, Origin, Seconds, Word

# Plain text; a word that may be left out, as {"optional": word}; or a list of alternatives.
# All of it is JSON as it stands.
type Part = "str | dict[str, str] | list[list[Part]]"
# How long a last caption with no end is taken to last.
LAST_CUE: Seconds = 4


@dataclass(frozen=True, slots=True)
class Utterance:
    parts: list[Part]
    start: Seconds | None = None
    end: Seconds | None = None
    channel: str = ""
    condition: str = ""
    # What a system says during it is not scored.
    is_ignored: bool = False

    @property
    def text(self) -> str:
        """Return the words as plain text, with the first of any alternatives."""
        return " ".join(_first_reading(self.parts))


@dataclass(frozen=True)
class Script:
    """The words of one recording or, from a TRN file, of one utterance."""

    # Blank where the file does not say.
    name: str
    format: str
    utterances: list[Utterance]
    # Where stories start, if the file says. The first is the first story's.
    sections: list[Seconds] = field(default_factory=list)
    language: str = ""
    # When its clock reads 10:00:00. That is later in a timecode of 29.97 frames a second.
    ten_hours: Seconds = 36_000

    @classmethod
    def of_words(cls, words: Hypothesis, name: str = "") -> Script:
        return cls(name, "words", [Utterance([w.text], w.start, w.end) for w in words])

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Script:
        fields: dict[str, Any] = {"utterances": [Utterance(*row) for row in stored["utterances"]]}
        return cls(**stored | fields)

    def to_json(self) -> dict[str, Any]:
        """Return plain data, for `from_json`."""
        rows = [
            [u.parts, u.start, u.end, u.channel, u.condition, u.is_ignored] for u in self.utterances
        ]
        return vars(self) | {"utterances": rows}

    @property
    def text(self) -> str:
        return " ".join(filter(None, (utterance.text for utterance in self.utterances)))

    @property
    def is_word_timed(self) -> bool:
        return self.format in ("ctm", "words")

    def words(self) -> Hypothesis:
        """Return the words, which share each utterance's time evenly.

        Without times, all are at 0.
        """
        words = []
        for utterance in self.utterances:
            texts, start = utterance.text.split(), utterance.start or 0
            step = max((utterance.end or start) - start, 0) / max(len(texts), 1)
            words += [
                Word(
                    text,
                    round(start + n * step, 3),
                    round(start + (n + 1) * step, 3),
                    1,
                    Origin.SCRIPT,
                )
                for n, text in enumerate(texts)
            ]
        return words


def open_ended(cues: list[Utterance]) -> list[Utterance]:
    """End each cue that has no end when the next one starts."""
    ended = []
    for cue, after in zip_longest(cues, cues[1:]):
        start = cue.start or 0
        end = max(start, after.start or 0) if after else start + LAST_CUE
        ended.append(replace(cue, end=end) if cue.end is None else cue)
    return ended


def fault(line: int | None, cause: str) -> InputError:
    """Make the error for a faulty line of a file."""
    return InputError(f"line {line or 1} {cause}")


def _first_reading(parts: list[Part]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, list):
            yield from _first_reading(part[0])
        else:
            yield part if isinstance(part, str) else part["optional"]
