"""Some of a recording's words, with all that a reader needs to find and trust them."""

from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from django.core.exceptions import BadRequest

from bnsite.archive.media.clips import clip_edges
from bnsite.archive.models import Recording, Speaker
from bnsite.core.formats import timecode
from transcription.languages import get_language
from transcription.languages.names import language_name
from transcription.languages.sentence_ends import sentence_starts
from transcription.transcripts.passages import Passage, passages
from transcription.words import Hypothesis, Origin, Seconds, Stretch, text_of, within

OMITTED = "[…]"
# As captions mark one.
NEW_SPEAKER = ">>"


@dataclass(frozen=True)
class Turn:
    """What one speaker says before another begins."""

    text: str
    start: Seconds
    end: Seconds
    # The voice's number in its recording. None where voices have not been told apart.
    speaker: int | None
    # Blank if the voice has none.
    name: str
    # The name is a machine's guess, from the voice or from what is said.
    is_suggested: bool


@dataclass(frozen=True)
class Quotation:
    text: str
    # A person has typed or vouched for every word.
    is_checked: bool
    link: str
    # All of the above with its speakers and source, ready to paste.
    citation: str
    # The codes of the languages that it was spoken in.
    languages: list[str]
    turns: list[Turn]
    # Where its clip is cut. None if there is no sound.
    clip_start: Seconds | None
    clip_end: Seconds | None


class _Run(NamedTuple):
    speaker: Speaker | None
    words: Hypothesis


def quote(recording: Recording, start: Seconds, end: Seconds, site: str) -> Quotation:
    """Quote the words between two times. `site` is the scheme and host. Raises BadRequest."""
    span = within(recording.words, start, end)
    if not (words := recording.words[span]):
        raise BadRequest("Nothing is said between those times.")
    start, end = words[0].start, words[-1].end
    # Of the whole recording, since a few words taken alone can fall to the neighbouring turn.
    runs = _runs(words, recording.speakers_of(recording.words)[span])
    turns = [_turn(run) for run in runs]
    gaps = [gap for gap in recording.gaps if start < gap.start < words[-1].start]
    languages = list(dict.fromkeys(word.language or recording.language for word in words))
    link = f"{site}{recording.get_absolute_url()}?t={start:.3f}&end={end:.3f}"
    about = [_source(recording, start), *_notes(recording, words, turns, languages)]
    if gaps:
        about.append(f"{OMITTED} stands for speech that is not transcribed.")
    cut = clip_edges(recording, start, end) if recording.media_type else None
    return Quotation(
        text=text_of(words),
        is_checked=_is_checked(words),
        link=link,
        citation="\n".join([*_quoted_lines(runs, gaps), " ".join(about), link]),
        languages=languages,
        turns=turns,
        clip_start=cut.start if cut else None,
        clip_end=cut.end if cut else None,
    )


def _runs(words: Hypothesis, speakers: list[Speaker]) -> list[_Run]:
    """Split words at each change of speaker. Voices that a person named alike are one speaker."""
    if not speakers:
        firsts = [n for n, word in enumerate(words) if n == 0 or word.text.startswith(NEW_SPEAKER)]
        return [_Run(None, words[a:b]) for a, b in pairwise([*firsts, len(words)])]

    def identity(at: int) -> str | int:
        speaker = speakers[at]
        return speaker.name if speaker.name and speaker.is_confirmed else speaker.number

    groups = ([*group] for _, group in groupby(range(len(words)), identity))
    return [_Run(speakers[group[0]], [words[at] for at in group]) for group in groups]


def _turn(run: _Run) -> Turn:
    speaker, words = run
    return Turn(
        text=text_of(words),
        start=words[0].start,
        end=words[-1].end,
        speaker=speaker.number if speaker else None,
        name=speaker.name if speaker else "",
        is_suggested=bool(speaker and speaker.name and not speaker.is_confirmed),
    )


def _quoted_lines(runs: list[_Run], gaps: list[Stretch]) -> list[str]:
    """Give each turn a line and its own marks. A gap between two turns belongs to neither."""
    unnamed = {speaker.number for speaker, _ in runs if speaker and not speaker.name}
    lines, reached = [], runs[0].words[0].start
    for speaker, words in runs:
        if any(reached <= gap.start < words[0].start for gap in gaps):
            lines.append(OMITTED)
        reached = words[-1].start
        own = [gap for gap in gaps if words[0].start <= gap.start < reached]
        parts: list[Passage[None]] = passages(words, (), own)
        said = " ".join(OMITTED if part.gap else text_of(part.words) for part in parts)
        said = said.removeprefix(NEW_SPEAKER).lstrip("> ")
        lines.append(f"{_label(speaker, len(unnamed) > 1)}: “{said}”" if speaker else f"“{said}”")
    return lines


def _label(speaker: Speaker, is_numbered: bool) -> str:
    if speaker.name:
        return str(speaker)
    # A number means nothing outside the site, unless it tells two voices apart.
    return f"Unnamed speaker {speaker.number}" if is_numbered else "Unnamed speaker"


def _source(recording: Recording, start: Seconds) -> str:
    parts = [
        recording.programme or recording.title,
        recording.channel or recording.collection.name,
        recording.aired or "date unknown",
    ]
    if recording.has_times:
        parts.append(f"at {timecode(start)}")
    return f"{', '.join(parts)}."


def _notes(
    recording: Recording, words: Hypothesis, turns: list[Turn], languages: list[str]
) -> list[str]:
    notes = []
    if languages != [recording.language]:
        notes.append(f"Spoken in {' and '.join(map(language_name, languages))}.")
    if recording.collection.is_invented:
        notes.append("Invented news, from the demo.")
    if not _is_checked(words):
        unchecked = {word.origin for word in words} - {Origin.CORRECTED}
        origin = "Machine transcript" if recording.original else "Imported text"
        if unchecked == {Origin.SCRIPT} and recording.has_times:
            origin = "From captions or a script"
        notes.append(f"{origin}, not checked by a person.")
    if any(turn.is_suggested for turn in turns):
        notes.append("A suggested name is a machine’s guess, from the voice or from what is said.")
    if not recording.turns and len(sentence_starts(words, get_language(recording.language))) > 1:
        notes.append("Speakers are not told apart here, so there may be more than one.")
    return notes


def _is_checked(words: Hypothesis) -> bool:
    return all(word.origin == Origin.CORRECTED for word in words)
