"""What is said in a repeated sound."""

from bnsite.archive.models import Repeat, Spot
from transcription.languages.base import bare_words
from transcription.words import text_of, within


def said_in(spot: Spot) -> str:
    words = spot.recording.words
    return text_of(words[within(words, spot.start, spot.end)])


def is_wordless(repeat: Repeat) -> bool:
    """If the words differ from one airing to the next, they are not what repeats."""
    said = [set(bare_words(said_in(spot))) for spot in repeat.spots.all()[:2]]
    return not said or len(set.intersection(*said)) < max(2, max(map(len, said)) / 2)
