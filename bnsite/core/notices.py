"""What a reader must be told about a recording, in the same words in commands and in the site."""

from collections.abc import Mapping

from bnsite.core.formats import timecode
from transcription.audio.extent import Extent
from transcription.languages.names import language_name

UNHEARD = "Some speech has no words, since the model for its language did not load."


def cut_short(extent: Extent | None) -> str:
    """Return a notice that the file is cut short, or nothing if it is whole."""
    if not (extent and extent.is_cut_short):
        return ""
    end = f"of {timecode(round(extent.stated))}" if extent.stated else "in the middle of a frame"
    return f"The sound ends at {timecode(round(extent.found))} {end}. The file may be cut short."


def unheard_languages(faults: Mapping[str, str]) -> str:
    """Return a notice of the languages whose models did not load, or nothing if all did.

    `faults` has the cause for each language.
    """
    causes = (f"{language_name(code)}: {fault}" for code, fault in faults.items())
    return " ".join([UNHEARD, *causes]) if faults else ""
