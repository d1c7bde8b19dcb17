"""Which recording a file of captions is named for."""

from enum import IntEnum
from pathlib import PurePosixPath

from bnsite.archive.file_matching import is_same_path
from transcription.formats.files import UNREAD
from transcription.languages.names import language_code

SUFFIXES = {
    *".srt .vtt .sbv .ttml .dfxp .ass .ssa .smi .sami .sub .itt .webvtt .xml .trs .txt".split(),
    *UNREAD,
}


class Fit(IntEnum):
    NONE = 0
    # As evening.en.srt fits evening.mp4.
    TAGGED = 1
    # As evening.srt and evening.mp4.srt do. So the "am" of news.am.srt may be no language.
    WHOLE = 2


def is_captions(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in SUFFIXES


def language_tag(name: str) -> str | None:
    """Return the language that a name such as evening.en.srt seems to give."""
    return language_code(PurePosixPath(PurePosixPath(name).stem).suffix[1:])


def untagged(name: str) -> str:
    """Return a file's name without the language, if it is captions that give one."""
    if not (is_captions(name) and language_tag(name)):
        return name
    path = PurePosixPath(name)
    return f"{path.with_suffix('').with_suffix('')}{path.suffix}"


def fit(captions: str, media: str) -> Fit:
    """Tell how well captions are named for a file in the same folder, which may be captions too."""
    own, other = without_suffix(captions), without_suffix(media)
    if is_same_path(own, other) or is_same_path(own, media):
        return Fit.WHOLE
    own, other = without_suffix(untagged(captions)), without_suffix(untagged(media))
    return Fit.TAGGED if is_same_path(own, other) or is_same_path(own, media) else Fit.NONE


def without_suffix(name: str) -> str:
    return name.removesuffix(PurePosixPath(name).suffix)
