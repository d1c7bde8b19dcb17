"""The English speech that accuracy is measured on, its split, and how it is scored.

The town halls are held out. The call is split by its parts, which seem to share a speaker. The
radio's clips are in the order of their reports, and are split in the middle.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from benchmarks.common import english_words, manifest, paired_interval, wer
from transcription.scoring.wer import WordErrors, word_errors
from transcription.words import Hypothesis, text_of, within

TUNED_ON = {"call-1", "call-3"}
# These many of the radio's clips, and of the studio's stories, are tuned on too.
FIRST_CLIPS, FIRST_STORIES = 50, 7
# Intervals resample blocks of this many words, since there are too few recordings.
BLOCK = 50
# A clip may hold this many words before and after its text.
MARGIN = 12


class Block(NamedTuple):
    errors: WordErrors
    is_held_out: bool


@dataclass(frozen=True)
class Speech:
    path: Path
    text: str
    duration: float
    is_held_out: bool
    clips: Sequence[dict[str, Any]] = ()

    def score(self, words: Hypothesis) -> list[Block]:
        if not self.clips:
            return [Block(one, self.is_held_out) for one in _in_blocks(self.text, text_of(words))]
        return [Block(_in_clip(clip, words), n >= FIRST_CLIPS) for n, clip in enumerate(self.clips)]


def natural_speech(data: Path) -> list[Speech]:
    return [
        _speech(row, row["path"].stem not in TUNED_ON) for row in manifest(data / "speech/natural")
    ]


def studio_speech(data: Path) -> list[Speech]:
    rows = manifest(data / "speech/voa-stories")
    return [_speech(row, n >= FIRST_STORIES) for n, row in enumerate(rows)]


def scored(recordings: Iterable[Speech], hypotheses: Iterable[Hypothesis]) -> list[Block]:
    pairs = zip(recordings, hypotheses, strict=True)
    return [block for speech, words in pairs for block in speech.score(words)]


def errors_in(blocks: Iterable[Block], held_out: bool | None = None) -> list[WordErrors]:
    """Return the errors of the held-out part, of the part that is tuned on, or by default all."""
    return [block.errors for block in blocks if held_out in (None, block.is_held_out)]


def summary(blocks: Sequence[Block], baseline: Sequence[Block] = ()) -> str:
    """Describe each part's WER, and its difference from a baseline's."""
    parts = []
    for name, held_out in {"tuned on": False, "held out": True, "all": None}.items():
        if own := errors_in(blocks, held_out):
            change = f" {paired_interval(own, errors_in(baseline, held_out))}" if baseline else ""
            parts.append(f"{name} {wer(own):.2f}{change}")
    return "; ".join(parts)


def _speech(row: dict[str, Any], is_held_out: bool) -> Speech:
    return Speech(row["path"], row["text"], row["duration"], is_held_out, row.get("clips", ()))


def _in_blocks(reference: str, hypothesis: str) -> list[WordErrors]:
    said = english_words(reference)
    edits = Counter(
        (min(edit.src_pos, len(said) - 1) // BLOCK, edit.tag)
        for edit in Levenshtein.editops(said, english_words(hypothesis))
    )
    return [
        WordErrors(
            *(edits[n, tag] for tag in ("replace", "delete", "insert")), len(said[at : at + BLOCK])
        )
        for n, at in enumerate(range(0, len(said), BLOCK))
    ]


def _in_clip(clip: dict[str, Any], words: Hypothesis) -> WordErrors:
    """Count errors, but no insertion before the text's first word or after its last."""
    said = english_words(clip["text"])
    heard = english_words(text_of(words[within(words, clip["start"] - 0.25, clip["end"] + 0.25)]))
    trimmed = (
        heard[first : max(len(heard) - last, 0)]
        for first in range(MARGIN + 1)
        for last in range(MARGIN + 1)
    )
    return min((word_errors(said, one) for one in trimmed), key=lambda errors: errors.total)
