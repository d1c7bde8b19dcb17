"""Noun unification, reconstructed from the abstract of Khalaf's thesis (2015).

A recogniser spells an unknown name differently each time. Nouns that sound alike are clustered and
given one form, so that the name still ties its story together. The transcript does not change.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from segmentation.sentences import Sentence
from transcription.languages import Language
from transcription.phonetics.confusion import broad

# As a share of the longer word's phones.
FURTHEST = 0.3
FEWEST_PHONES = 4
# Mishearings of one name lie in one story. Further apart, in words, a likeness is chance.
REACH = 300


@dataclass(frozen=True)
class Cluster:
    form: str
    counts: dict[str, int]


def cluster_nouns(sentences: Sequence[Sentence], language: Language) -> list[Cluster]:
    """Group the nouns that are probably one name, spelt in several ways.

    Each rare noun joins a nearby, commoner form that sounds alike. Two common words never join.

    >>> from segmentation.sentences import split_sentences
    >>> from transcription.languages import get_language
    >>> from transcription.words import untimed
    >>> english = get_language("en")
    >>> words = untimed("Okonsky spoke. Akonsky left, and Okonsky came back.")
    >>> cluster_nouns(split_sentences(words, english), english)
    [Cluster(form='okonsky', counts={'okonsky': 2, 'akonsky': 1})]
    """
    places: dict[str, list[int]] = {}
    for sentence in sentences:
        for word in filter(language.is_noun, sentence.bare):
            places.setdefault(word, []).append(sentence.first_word)
    counts = Counter({word: len(own) for word, own in places.items()})
    sounds = {word: broad(language.pronounce(word)) for word in counts}
    ranked = sorted(
        (word for word in counts if len(sounds[word]) >= FEWEST_PHONES),
        key=lambda word: (not language.is_common(word), -counts[word]),
    )
    forms: list[str] = []
    form_sounds: list[str] = []
    members: dict[str, list[str]] = {}
    for word in ranked:
        alike = () if language.is_common(word) else _alike(sounds[word], form_sounds)
        near = (forms[n] for n in alike if _are_near(places[word], places[forms[n]]))
        if form := next(near, None):
            members[form].append(word)
        else:
            forms.append(word)
            form_sounds.append(sounds[word])
            members[word] = [word]
    clusters = [
        Cluster(form, {word: counts[word] for word in words})
        for form, words in members.items()
        if len(set(map(language.stem, words))) > 1
    ]
    return sorted(clusters, key=lambda cluster: -sum(cluster.counts.values()))


def unified_forms(clusters: Iterable[Cluster]) -> dict[str, str]:
    return {word: cluster.form for cluster in clusters for word in cluster.counts}


def _alike(sound: str, others: list[str]) -> list[int]:
    scorer = Levenshtein.normalized_distance
    return [n for _, _, n in process.extract(sound, others, scorer=scorer, score_cutoff=FURTHEST)]


def _are_near(first: list[int], second: list[int]) -> bool:
    return any(abs(a - b) <= REACH for a in first for b in second)
