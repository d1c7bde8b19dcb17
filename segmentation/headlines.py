"""A headline is a run of the story's own words, so nothing in it is invented."""

from collections import Counter
from collections.abc import Sequence

from segmentation.sentences import Sentence, terms_of
from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.words import Word

LEAD_SENTENCES = 4
FEWEST_WORDS, MOST_WORDS = 6, 14


def headline(sentences: Sequence[Sentence], language: Language) -> str:
    """News puts its point first: take the early sentence whose opening the story repeats most."""
    counts = Counter(term for sentence in sentences for term in sentence.terms)

    def worth(numbered: tuple[int, Sequence[Word]]) -> float:
        position, words = numbered
        terms = set(terms_of(words, language))
        return sum(min(counts[term], 3) for term in terms) * 0.7**position

    openings = [_opening(sentence.words, language) for sentence in sentences[:LEAD_SENTENCES]]
    position, words = max(enumerate(openings), key=worth)
    text = " ".join(word.text for word in words).rstrip(".,;:")
    is_cut = len(words) < len(sentences[position].words) and not words[-1].text.endswith(",")
    return text[:1].upper() + text[1:] + ("…" if is_cut else "")


def _opening(words: Sequence[Word], language: Language) -> Sequence[Word]:
    """The whole sentence if it is short, or else up to a comma or the end of a phrase."""
    if len(words) <= MOST_WORDS + 2:
        return words

    def is_light(word: Word) -> bool:
        return all(part in language.stop_words and len(part) < 6 for part in bare_words(word.text))

    def fitness(length: int) -> tuple[bool, bool, bool, int]:
        last, following = words[length - 1], words[length]
        return last.text.endswith(","), not is_light(last), is_light(following), length

    return words[: max(range(FEWEST_WORDS + 2, MOST_WORDS + 1), key=fitness)]
