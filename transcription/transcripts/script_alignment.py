"""Give a script's words the times of the words that were recognised.

Phrases that each text has once are anchors. Between two anchors the words are paired by sound,
with a cost for opening a gap, so that a cut or an ad-lib goes as a whole.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from transcription.languages import Language
from transcription.languages.sentence_ends import starts_sentence
from transcription.scoring.band import anchors
from transcription.words import Hypothesis, Origin, Seconds, Word, in_strict_order

# A pair scores its likeness of sound, from 0 to 1, less this.
CHANCE = 0.3
# A gap costs less where a sentence starts or ends.
GAP, GAP_AT_SENTENCE = 0.7, 0.2
# Two stretches with more pairs than this, and no anchor, have nothing to do with each other.
MOST_PAIRS = 4_000_000
# A sentence whose words are less alike than this, on average, was not what was said.
LEAST_SENTENCE = 0.35
# The recogniser may miss this many words running. Longer ones need this much time for each phone.
MOST_MISSED, PHONE = 3, 0.03
# "[music]", ">>" and a speaker's "ANNA:".
_ASIDE = re.compile(
    r"\[[^\[\]]{0,200}\]|>>+|(?:^|(?<=[.?!>\]-] ))[A-Z][A-Za-z]*(?: [A-Z]+){0,2}:(?= )"
)


@dataclass(frozen=True)
class Aligned:
    # One for each of the script's. One that was not spoken has no length.
    words: Hypothesis
    spoken: list[bool]
    # Recognised words that the script does not have.
    ad_libs: Hypothesis
    # All that was spoken: the script where it was followed, and the recogniser elsewhere.
    said: Hypothesis


@dataclass(frozen=True)
class _Token:
    """One spoken word. A number or a hyphenated word has several."""

    word: int
    text: str
    sound: str
    start: Seconds
    end: Seconds


def align_script(script: Hypothesis, recognised: Hypothesis, language: Language) -> Aligned:
    """Time a script's words by the recognised ones, and find what was cut or added.

    The script's own times are ignored, so it may lag by any amount.

    >>> from transcription.languages import get_language
    >>> from transcription.words import untimed
    >>> recognised = [Word(text, n, n + 1, 1) for n, text in enumerate(["the", "fairy", "sails"])]
    >>> found = align_script(untimed("The ferry sails."), recognised, get_language("en"))
    >>> [(word.text, word.start) for word in found.words]
    [('The', 0.0), ('ferry', 1.0), ('sails.', 2.0)]
    """
    texts = [word.text for word in script]
    asides = asides_in(texts)
    written, said = _tokens(script, language, asides), _tokens(recognised, language, set())
    sentences = np.cumsum([starts_sentence(script, n, language) for n in range(len(script))]) - 1
    numbers = sentences[[token.word for token in written]] if written else np.zeros(0, int)
    pairs = dict(_pairs(written, said, np.diff(numbers, prepend=-1, append=-1) != 0))

    likeness = np.zeros(len(written))
    for row, column in pairs.items():
        likeness[row] = Levenshtein.normalized_similarity(written[row].sound, said[column].sound)
    is_read = np.bincount(numbers, likeness) >= LEAST_SENTENCE * np.bincount(numbers)
    pairs = {row: column for row, column in pairs.items() if is_read[numbers[row]]}
    times = {row: (said[column].start, said[column].end) for row, column in pairs.items()}
    used = set(pairs.values())
    for row, columns in _split_words(pairs, written, said):
        times[row] = said[columns[0]].start, said[columns[-1]].end
        used.update(columns)
    for rows, columns, span in _gaps(pairs, written, said, numbers):
        if _was_misheard([written[n] for n in rows], [said[n] for n in columns], span, language):
            edges = np.linspace(*span, len(rows) + 1).tolist()
            times |= dict(zip(rows, pairwise(edges), strict=True))
            used.update(columns)

    covered = {said[column].word for column in used}
    ad_libs = [word for n, word in enumerate(recognised) if n not in covered]
    words, spoken = _timed(script, written, times, likeness, asides)
    models = {
        written[row].word: recognised[said[column].word].text for row, column in pairs.items()
    }
    is_shouted = sum(map(str.isupper, texts)) > sum(map(str.islower, texts)) * 4
    read = (
        word._replace(text=_cased_like(word.text, models.get(n, ""))) if is_shouted else word
        for n, word in enumerate(words)
        if spoken[n]
    )
    whole = in_strict_order(sorted([*read, *ad_libs], key=lambda word: word.start))
    return Aligned(words, spoken, ad_libs, whole)


def _cased_like(text: str, model: str) -> str:
    """Give a word the letter case of the recognised one, for captions in capitals."""
    if model.isupper():
        return text
    return (
        re.sub(r"\w", lambda m: m[0].upper(), text.lower(), count=1)
        if model != model.lower()
        else text.lower()
    )


def asides_in(texts: Sequence[str]) -> set[int]:
    """Return the indexes of the words that are not spoken: speakers' labels and notes."""
    starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    found = (
        m
        for m in _ASIDE.finditer(" ".join(texts))
        if m[0][-1] != ":" or m[0].isupper() or m[0] == "Reporter:"
    )
    spans = (np.searchsorted(starts, [m.start(), m.end() + 1.5]) for m in found)
    return {n for first, last in spans for n in range(first, last - 1)}


def _tokens(words: Hypothesis, language: Language, skipped: set[int]) -> list[_Token]:
    tokens = []
    for n, word in enumerate(words):
        parts = () if n in skipped else language.spoken_words(word.text.lower())
        edges = (
            np.linspace(word.start, word.end, len(parts) + 1)
            if len(parts) > 1
            else (word.start, word.end)
        )
        tokens += [
            _Token(n, part, language.pronounce(part) or part, start, end)
            for part, (start, end) in zip(parts, pairwise(edges), strict=False)
        ]
    return tokens


def _pairs(
    written: list[_Token], said: list[_Token], breaks: np.ndarray, origin: tuple[int, int] = (0, 0)
) -> Iterator[tuple[int, int]]:
    """Yield the indexes of tokens that match.

    `breaks` says, before each written token and after the last, whether a sentence ends.
    """
    if not written or not said:
        return
    is_small = len(written) * len(said) <= MOST_PAIRS / 16
    pins = [] if is_small else anchors(*([hash(t.text) for t in own] for own in (written, said)))
    # A chance phrase stands alone, but one that was read has others beside it.
    pins = [
        b
        for a, b, c in zip(pins, pins[1:], pins[2:], strict=False)
        if (c[0] - a[0], c[1] - a[1]) == (2, 2)
    ]
    if not pins:
        if len(written) * len(said) <= MOST_PAIRS:
            yield from (
                (origin[0] + a, origin[1] + b) for a, b in _best_pairs(written, said, breaks)
            )
        return
    for (a, b), (c, d) in pairwise([(-1, -1), *pins, (len(written), len(said))]):
        inner = origin[0] + a + 1, origin[1] + b + 1
        yield from _pairs(written[a + 1 : c], said[b + 1 : d], breaks[a + 1 : c + 1], inner)
        if c < len(written):
            yield origin[0] + c, origin[1] + d


def _best_pairs(
    written: list[_Token], said: list[_Token], breaks: np.ndarray
) -> list[tuple[int, int]]:
    """Pair tokens by sound. A gap of any length costs half as it opens and half as it closes."""
    sounds = ([token.sound for token in own] for own in (written, said))
    scores = cdist(*sounds, scorer=Levenshtein.normalized_similarity, dtype=np.float32) - CHANCE
    costs = np.where(breaks, GAP_AT_SENTENCE, GAP) / 2
    # The best score that ends with this pair, and the best that has opened a gap by then.
    paired = np.full((len(written) + 1, len(said) + 1), -np.inf, np.float32)
    paired[0, 0] = 0
    opened = np.full_like(paired, -costs[0])
    for row, own in enumerate(scores, 1):
        paired[row, 1:] = own + np.maximum(
            paired[row - 1, :-1], opened[row - 1, :-1] - costs[row - 1]
        )
        opened[row] = np.maximum.accumulate(np.maximum(opened[row - 1], paired[row] - costs[row]))

    pairs, row, column = [], len(written), len(said)
    while row and column:
        if paired[row, column] < opened[row, column] - costs[row]:
            best = opened[row, column]
            row = int(np.argmax(opened[: row + 1, column] == best))
            column = int(np.argmax(opened[row, : column + 1] == best))
        if row and column:
            row, column = row - 1, column - 1
            pairs.append((row, column))
    return pairs[::-1]


def _split_words(
    pairs: dict[int, int], written: list[_Token], said: list[_Token]
) -> Iterator[tuple[int, range]]:
    """Find the words that were recognised as several, of which only one was paired."""
    taken = set(pairs.values())
    for row, column in pairs.items():
        if written[row].sound == said[column].sound:
            continue
        first, last = column, column + 1
        while (
            first > max(column - 2, 0) and first - 1 not in taken and (row - 1 in pairs or not row)
        ):
            first -= 1
        while (
            last < min(column + 3, len(said))
            and last not in taken
            and (row + 1 in pairs or row + 1 == len(written))
        ):
            last += 1
        runs = [range(a, b) for a in range(first, column + 1) for b in range(column + 1, last + 1)]
        sounds = ["".join(said[n].sound for n in run) for run in runs]
        likeness = [Levenshtein.normalized_similarity(written[row].sound, one) for one in sounds]
        best = runs[likeness.index(max(likeness))]
        taken.update(best)
        yield row, best


def _gaps(
    pairs: dict[int, int], written: list[_Token], said: list[_Token], sentences: np.ndarray
) -> Iterator[tuple[list[int], range, tuple[Seconds, Seconds]]]:
    """Yield what lies between two pairs: the script's tokens, the recognised ones, and the time."""
    for (a, b), (c, d) in pairwise([(-1, -1), *sorted(pairs.items()), (len(written), len(said))]):
        if pairs and (c - a > 1 or d - b > 1):
            read = {sentences[n] for n in (a, c) if 0 <= n < len(written)}
            rows, columns = [n for n in range(a + 1, c) if sentences[n] in read], range(b + 1, d)
            start, end = said[b].end if b >= 0 else 0, said[d].start if d < len(said) else np.inf
            if len(columns) > len(rows) + 1 or not columns:
                # Beside an ad-lib or a pause, missed words stay with their sentence.
                length = 2 * PHONE * sum(len(written[n].sound) for n in rows)
                if rows and a >= 0 and sentences[rows[0]] == sentences[a]:
                    end = min(start + length, said[b + 1].start if columns else end)
                else:
                    start = max(end - length, said[d - 1].end if columns else start)
                yield rows, range(0), (start, max(start, end))
            else:
                yield rows, columns, (said[b + 1].start, said[d - 1].end)


def _was_misheard(
    written: list[_Token], said: list[_Token], span: tuple[Seconds, Seconds], language: Language
) -> bool:
    """Tell whether words were misrecognised, and not cut and replaced by an ad-lib."""
    if not written or len(written) > len(said) + MOST_MISSED:
        return False
    weighty = (token for token in written if not language.is_function_word(token.text))
    return span[1] - span[0] >= PHONE * sum(len(token.sound) for token in weighty)


def _timed(
    script: Hypothesis,
    written: list[_Token],
    times: dict[int, tuple[Seconds, Seconds]],
    likeness: np.ndarray,
    asides: set[int],
) -> tuple[Hypothesis, list[bool]]:
    rows = {
        word: list(own) for word, own in groupby(range(len(written)), lambda n: written[n].word)
    }
    words, spoken, reached = Hypothesis(), list[bool](), 0.0
    for n, word in enumerate(script):
        spans = [times[row] for row in rows.get(n, ()) if row in times]
        # A dash or a quotation mark on its own goes with the word before it.
        is_mark = n not in rows and n not in asides and bool(spoken and spoken[-1])
        start, reached = (spans[0][0], spans[-1][1]) if spans else (reached, reached)
        sure = float(likeness[rows[n]].mean()) if spans else float(is_mark)
        words.append(
            Word(word.text, round(float(start), 3), round(float(reached), 3), sure, Origin.SCRIPT)
        )
        spoken.append(bool(spans) or is_mark)
    return words, spoken
