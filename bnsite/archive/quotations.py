"""Some of a recording's words, with all that a reader needs to find and trust them."""

from dataclasses import dataclass

from django.core.exceptions import BadRequest

from bnsite.archive.models import Recording
from bnsite.core.formats import timecode
from transcription.languages.names import language_name
from transcription.transcripts.passages import Passage, passages
from transcription.words import Origin, Seconds, text_of, within

OMITTED = "[…]"


@dataclass(frozen=True)
class Quotation:
    text: str
    # A person has typed or vouched for every word.
    is_checked: bool
    link: str
    # All of the above with its source, ready to paste.
    citation: str
    # The codes of the languages that it was spoken in.
    languages: list[str]


def quote(recording: Recording, start: Seconds, end: Seconds, site: str) -> Quotation:
    """Quote the words between two times. `site` is the scheme and host. Raises BadRequest."""
    if not (words := recording.words[within(recording.words, start, end)]):
        raise BadRequest("Nothing is said between those times.")
    is_checked = all(word.origin == Origin.CORRECTED for word in words)
    link = f"{site}{recording.get_absolute_url()}?t={words[0].start:.3f}&end={words[-1].end:.3f}"
    source = [
        recording.programme or recording.title,
        recording.channel or recording.collection.name,
        recording.aired or "date unknown",
    ]
    if recording.has_times:
        source.append(f"at {timecode(words[0].start)}")
    notes = ["Invented news, from the demo."] if recording.collection.is_invented else []
    if not is_checked:
        is_script = all(word.origin == Origin.SCRIPT for word in words) and recording.has_times
        origin = "Machine transcript" if recording.original else "Imported text"
        origin = "From captions or a script" if is_script else origin
        notes.append(f"{origin}, not checked by a person.")
    gaps = [gap for gap in recording.gaps if words[0].start < gap.start < words[-1].start]
    if gaps:
        notes.append(f"{OMITTED} stands for speech that is not transcribed.")
    languages = list(dict.fromkeys(word.language or recording.language for word in words))
    if languages != [recording.language]:
        notes.insert(0, f"Spoken in {' and '.join(map(language_name, languages))}.")
    parts: list[Passage[None]] = passages(words, (), gaps)
    said = " ".join(OMITTED if part.gap else text_of(part.words) for part in parts)
    lines = [f"“{said}”", " ".join([f"{', '.join(source)}.", *notes]), link]
    return Quotation(text_of(words), is_checked, link, "\n".join(lines), languages)
