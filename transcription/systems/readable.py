"""Write words as a reader expects them: sentences, capitals, digits and whole compounds."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import log

import numpy as np

from transcription.languages.base import bare_words
from transcription.languages.written_numbers import with_digits
from transcription.lm.compounds import SPACE
from transcription.recognisers.base import Recogniser
from transcription.recognisers.language_scorer import START_CONTEXT
from transcription.systems.evidence import Knowledge
from transcription.words import Hypothesis, Origin, merged

# A logistic regression on the pause, relative to the reader's long ones, and on the language
# model's log odds for a new sentence.
PAUSE_WEIGHT, LANGUAGE_WEIGHT, BIAS = 7.9, 0.6, -7.4
# A gap that falls short of a full stop by no more than this gets a comma.
COMMA_MARGIN = 3
LONG_PAUSE_PERCENTILE = 93
SHORTEST_LONG_PAUSE = 0.3
# The model takes every compound to be split, but a recogniser joins most of them itself.
JOIN_PENALTY = 3


def as_written(words: Hypothesis, knowledge: Knowledge, recogniser: Recogniser) -> Hypothesis:
    """Add what the recogniser cannot write itself."""
    if not recogniser.punctuates:
        return make_readable(words, knowledge)
    return words if recogniser.writes_digits else with_digits(words, knowledge.language.numbers)


def make_readable(words: Hypothesis, knowledge: Knowledge) -> Hypothesis:
    """Add full stops, commas, capitals and digits to bare words."""
    if not words:
        return []
    cues = list(sentence_cues(words, knowledge))
    marks = [_mark(pause, odds) for pause, odds in cues] + ["."]
    ends = [n + 1 for n, mark in enumerate(marks) if mark]
    readable: Hypothesis = []
    for first, last in pairwise([0, *ends]):
        phrase = _written(words[first:last], knowledge)
        if marks[first - 1] == ".":
            opening = re.sub(r"\w", lambda letter: letter[0].upper(), phrase[0].text, count=1)
            phrase[0] = phrase[0]._replace(text=opening)
        if not phrase[-1].text.endswith(("?", "!")):
            phrase[-1] = phrase[-1]._replace(text=phrase[-1].text.rstrip(".,") + marks[last - 1])
        readable += phrase
    return readable


def join_compounds(words: Hypothesis, knowledge: Knowledge) -> Hypothesis:
    """Rejoin compounds by a model of the largest text, but not across a mark or a pause."""
    texts = [model for model in knowledge.models if model.facts["is_text"]]
    if not texts:
        return words
    compounds = max(texts, key=lambda model: model.text_size).compounds(knowledge.language)
    breaks = [
        n + 1
        for n, (before, after) in enumerate(pairwise(words))
        if not (before.text.isalpha() and after.text.islower() and after.start - before.end < 0.2)
    ]
    joined: Hypothesis = []
    for run in (words[a:b] for a, b in pairwise([0, *breaks, len(words)])):
        separators = compounds.separators(["".join(bare_words(w.text)) for w in run], JOIN_PENALTY)
        for word, separator in zip(run, [SPACE, *separators], strict=False):
            if separator == SPACE:
                joined.append(word)
            else:
                whole = merged([joined[-1], word], joined[-1].text + separator + word.text)
                joined[-1] = whole._replace(origin=Origin.REPAIRED)
    return joined


def sentence_cues(words: Hypothesis, knowledge: Knowledge) -> Iterator[tuple[float, float]]:
    """Yield the relative pause, and the log odds of a sentence end, at each gap between words."""
    pauses = [after.start - before.end for before, after in pairwise(words)]
    long_pause = max(float(np.percentile([0, *pauses], LONG_PAUSE_PERCENTILE)), SHORTEST_LONG_PAUSE)
    context = START_CONTEXT
    for (before, after), pause in zip(pairwise(words), pauses, strict=True):
        _, context = knowledge.scorer.score([before.text], context)
        within_sentence, new_sentence = knowledge.scorer.word_probabilities(
            after.text.lower(), context
        )
        odds = log(new_sentence / within_sentence) if knowledge.models else -2
        yield min(pause / long_pause, 1.5), max(odds, -8)


def _mark(pause: float, odds: float) -> str:
    score = PAUSE_WEIGHT * pause + LANGUAGE_WEIGHT * odds + BIAS
    return "." if score > 0 else "," if score > -COMMA_MARGIN else ""


def _written(phrase: Hypothesis, knowledge: Knowledge) -> Hypothesis:
    words = with_digits(phrase, knowledge.language.numbers)
    texts = ["", *(word.text for word in words), ""]
    return [
        word._replace(text=knowledge.written(word.text, before, after))
        for before, word, after in zip(texts, words, texts[2:], strict=False)
    ]
