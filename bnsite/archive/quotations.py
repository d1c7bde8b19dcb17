"""Some of a recording's words, with all that a reader needs to find and trust them."""

from dataclasses import dataclass

from bnsite.archive.corrections import within
from bnsite.archive.models import Recording
from bnsite.formats import timecode
from transcription.words import Origin, Seconds, text_of


@dataclass(frozen=True)
class Quotation:
    text: str
    # A person has typed or vouched for every word.
    is_checked: bool
    link: str
    # All of the above with its source, ready to paste.
    citation: str


def quote(recording: Recording, start: Seconds, end: Seconds, site: str) -> Quotation | None:
    """`site` is the scheme and host. None if nothing is said between those times."""
    if not (words := recording.words[within(recording.words, start, end)]):
        return None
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
    lines = [f"“{text_of(words)}”", " ".join([f"{', '.join(source)}.", *notes]), link]
    return Quotation(text_of(words), is_checked, link, "\n".join(lines))
