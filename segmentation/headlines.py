"""A headline is a run of the story's own words, so nothing in it is invented."""

from collections import Counter
from collections.abc import Sequence

from segmentation.sentences import Sentence
from transcription.languages import Language, get_language
from transcription.languages.base import bare_words
from transcription.words import Word, in_commonest_language

LEAD_SENTENCES = 5
# A sentence of up to WHOLE words is kept whole. A longer one is cut to between the other two.
WHOLE, FEWEST_WORDS, MOST_WORDS = 18, 8, 16
# Fewer words than this are a greeting or a reporter's name.
STATEMENT = 7


def headline(sentences: Sequence[Sentence], language: Language) -> str:
    """Choose a headline from the story's first sentences.

    News puts its point first, so this takes the early sentence whose words the story repeats most.

    >>> from segmentation.sentences import split_sentences
    >>> from transcription.words import untimed
    >>> english = get_language("en")
    >>> words = untimed("Good evening. The ferry strike has closed the port again. It goes on.")
    >>> headline(split_sentences(words, english), english)
    'The ferry strike has closed the port again'
    """
    code, _ = in_commonest_language([word for sentence in sentences for word in sentence.words])
    language = get_language(code) if code else language
    sentences = [sentence for sentence in sentences if sentence.words[0].language == code]

    def terms(words: Sequence[Word]) -> list[str]:
        bare = bare_words(" ".join(word.text for word in words))
        return [language.stem(word) for word in bare if word not in language.stop_words]

    counts = Counter(term for sentence in sentences for term in terms(sentence.words))
    leads = [sentence.words for sentence in sentences[:LEAD_SENTENCES]]
    leads = [words for words in leads if len(words) >= STATEMENT] or leads

    def score(position: int) -> float:
        own = set(terms(_lead_phrase(leads[position], language)))
        return sum(min(counts[term], 3) for term in own) * 0.6**position

    lead = leads[max(range(len(leads)), key=score)]
    words = _lead_phrase(lead, language)
    text = " ".join(word.text for word in words).strip(".,;:>- ") or words[0].text
    is_cut = len(words) < len(lead) and not words[-1].text.endswith(",")
    return text[:1].upper() + text[1:] + ("…" if is_cut else "")


def _lead_phrase(words: Sequence[Word], language: Language) -> Sequence[Word]:
    """Return the whole sentence if it is short, or else up to a comma or the end of a phrase."""
    if len(words) <= WHOLE:
        return words

    def is_light(word: Word) -> bool:
        return all(part in language.stop_words and len(part) < 6 for part in bare_words(word.text))

    def fitness(length: int) -> tuple[bool, bool, bool, int]:
        last, following = words[length - 1], words[length]
        # A comma soon after another closes an aside, and the verb is still to come.
        ends_clause = last.text.endswith(",") and not any(
            w.text.endswith(",") for w in words[: length - 1][-6:]
        )
        return (
            ends_clause,
            not is_light(last) and last.text[-1].isalpha(),
            is_light(following),
            length,
        )

    return words[: max(range(FEWEST_WORDS, MOST_WORDS + 1), key=fitness)]
