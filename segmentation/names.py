"""The people, places and organisations that are named, always in the words that were said."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from segmentation.sentences import Sentence
from transcription.languages import Language

MODEL = "dslim/bert-base-NER"
KINDS = {"PER": "people", "LOC": "places", "ORG": "organisations"}
LEAST_CONFIDENCE = 0.7
MOST_OF_A_KIND = 8


@dataclass(frozen=True)
class Mention:
    kind: str
    text: str
    # The number of its first word.
    word: int


def find_mentions(sentences: Sequence[Sentence], language: Language) -> list[Mention]:
    """Find each mention of a person, place or organisation, in order."""
    from segmentation.encoders import text_encoder

    encoder = text_encoder(MODEL, labels=True)
    shown = [_with_capitals(sentence, language) for sentence in sentences]
    mentions = []
    for number, encoding, logits in encoder.encode([" ".join(texts) for texts in shown]):
        texts = shown[number]
        starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
        shares = np.exp(logits - logits.max(1, keepdims=True))
        labels = []
        for start, text in zip(starts, texts, strict=False):
            letter = re.search(r"\w", text)
            token = encoding.char_to_token(start + letter.start()) if letter else None
            is_sure = token is not None and shares[token].sum() < 1 / LEAST_CONFIDENCE
            labels.append(encoder.label_names[logits[token].argmax()] if is_sure else "O")
        for kind, first, last in _runs(labels, texts):
            name = re.sub(r"^\W+|['’]s?\W*$|(?<=\w\w)\W+$|[,;:]$", "", " ".join(texts[first:last]))
            if not name.islower():
                mentions.append(Mention(kind, name, sentences[number].first_word + first))
    return sorted(mentions, key=lambda mention: mention.word)


def names_by_kind(mentions: Iterable[Mention]) -> dict[str, list[str]]:
    """Group the names by kind, each once and in its fullest form.

    >>> names_by_kind([Mention("people", "Helena Brask", 0), Mention("people", "Brask", 9)])
    {'people': ['Helena Brask']}
    """
    kinds = {mention.text: mention.kind for mention in mentions}
    people = [f" {text} " for text, kind in kinds.items() if kind == "people"]
    names: dict[str, list[str]] = {}
    for text, kind in kinds.items():
        if not any(f" {text} " in full and f" {text} " != full for full in people):
            names.setdefault(kind, []).append(text)
    return {kind: names[kind][:MOST_OF_A_KIND] for kind in KINDS.values() if kind in names}


def _with_capitals(sentence: Sentence, language: Language) -> list[str]:
    """Return the model goes by capitals, so text that is all in one case gets the dictionary's."""
    texts = [word.text for word in sentence.words]
    if not ("".join(texts).islower() or "".join(texts).isupper()):
        return texts
    return [re.sub(r"\w+", lambda word: language.capitalised(word[0]), t.lower()) for t in texts]


def _runs(labels: list[str], texts: list[str]) -> Iterator[tuple[str, int, int]]:
    first = 0
    for n in range(1, len(labels) + 1):
        goes_on = n < len(labels) and labels[n] == "I" + labels[first][1:]
        if not goes_on or texts[n - 1].endswith((",", "'s", "’s")):
            if kind := KINDS.get(labels[first][2:]):
                yield kind, first, n
            first = n
