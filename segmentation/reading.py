"""Read the words of plain text, captions, or the output of `bnsite transcribe`."""

from dataclasses import dataclass
from pathlib import Path

from transcription.errors import InputError
from transcription.formats.clock import on_media_clock
from transcription.formats.files import read_scripts
from transcription.languages import MODULES
from transcription.languages.base import bare_words
from transcription.languages.names import language_code
from transcription.words import Hypothesis, Seconds, text_of


@dataclass(frozen=True)
class InputWords:
    words: Hypothesis
    language: str | None = None


def read_words(
    path: Path, language: str | None = None, duration: Seconds | None = None
) -> InputWords:
    """Read one transcript. `duration` is that of its recording, if any. Raises InputError."""
    scripts = read_scripts(path, language=language)
    if len(scripts) > 1:
        raise InputError("the file holds several transcripts; save each as a file of its own")
    if not scripts or not (scripts[0].utterances or scripts[0].is_word_timed):
        raise InputError("the file is empty")
    script = on_media_clock(scripts[0], duration)
    return InputWords(script.words(), language_code(script.language) if script.language else None)


def guess_language(words: Hypothesis) -> str:
    """Guess the language of some words, among those that have rules of their own."""
    sample = bare_words(text_of(words[:300]))
    # Most text is settled without loading four dictionaries.
    if sample.count("the") >= len(sample) / 50:
        return "en"
    from simplemma import is_known

    return max(MODULES, key=lambda code: sum(is_known(word, code) for word in sample))
