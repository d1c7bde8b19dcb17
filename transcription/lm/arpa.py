"""Read a word model that another tool made, from an ARPA file."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import log
from pathlib import Path

import numpy as np

from transcription.errors import TextError
from transcription.lm.articles import read_lines
from transcription.lm.ngrams import BEGIN, END, FIRST_TOKEN, UNKNOWN, NGrams, first_children
from transcription.lm.words import START, STOP, WordNGrams

# Rescoring looks two words back, so longer n-grams are skipped.
ORDER = 3
NEVER = -99.0
_SPECIAL = {"<unk>": UNKNOWN, START: BEGIN, STOP: END}


@dataclass
class _Section:
    tokens: array[int] = field(default_factory=lambda: array("q"))
    weights: array[float] = field(default_factory=lambda: array("f"))


def is_arpa(path: Path) -> bool:
    """Tell whether a file starts as an ARPA file does."""
    try:
        return any(line.strip() == "\\data\\" for line in islice(read_lines(path), 50))
    except TextError:
        return False


def read_arpa(path: Path, name: str) -> WordNGrams:
    """Read the words, bigrams and trigrams of an ARPA file. Raises TextError."""
    numbers = dict(_SPECIAL)
    sections = [_Section() for _ in range(ORDER)]
    for words, probability, backoff in _entries(path, name):
        if len(words) == 1:
            numbers.setdefault(words[0], len(numbers))
        section = sections[len(words) - 1]
        section.tokens.extend(numbers.get(word, UNKNOWN) for word in words)
        section.weights.extend((probability, backoff if len(words) < ORDER else 0))
    if len(numbers) == FIRST_TOKEN:
        raise TextError(f"{name} holds no words.")
    if sum(len(word) == 1 for word in numbers) > len(numbers) - 10 > 10:
        raise TextError(f"{name} models single letters or tokens; give a model of words.")
    return WordNGrams(list(numbers)[FIRST_TOKEN:], _trie(sections, len(numbers)))


def _entries(path: Path, name: str) -> Iterator[tuple[list[str], float, float]]:
    order = 0
    for number, line in enumerate(read_lines(path, name), 1):
        fields = line.lower().split()
        if fields == ["\\end\\"]:
            return
        if len(fields) == 1 and (heading := re.fullmatch(r"\\(\d+)-grams:", fields[0])):
            order = int(heading[1])
        elif fields and 0 < order <= ORDER:
            try:
                probability, backoff, *_ = [*map(float, fields[:1] + fields[order + 1 :]), 0]
                if not order < len(fields) <= order + 2 or not probability <= 0:
                    raise ValueError
            except ValueError:
                raise TextError(f"Line {number} of {name} is not an ARPA {order}-gram.") from None
            yield fields[1 : order + 1], max(probability, NEVER), max(backoff, NEVER)
    raise TextError(f"{name} is cut short: it does not reach \\end\\.")


def _trie(sections: list[_Section], size: int) -> NGrams:
    """Build the trie. A node's key is its parent's number times `size`, plus its token.

    Keys rise with numbers.
    """
    keys = np.arange(-1, size)
    suffix = np.zeros(len(keys), np.int64)
    weights = np.tile(np.array([NEVER, 0], np.float32), (len(keys), 1))

    def find(ngrams: np.ndarray) -> np.ndarray:
        """Return each n-gram's node, or -1."""
        nodes = np.zeros(len(ngrams), np.int64)
        for tokens in ngrams.T:
            wanted = nodes * size + tokens
            places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            nodes = np.where((nodes >= 0) & (keys[places] == wanted), places, -1)
        return nodes

    for order, section in enumerate(sections, 1):
        ngrams = np.array(section.tokens, np.int64).reshape(-1, order)
        # Where lower case has made two entries one, the likelier is kept.
        own = np.array(section.weights, np.float32).reshape(-1, 2)
        parents = find(ngrams[:, :-1])
        likeliest = np.argsort(-own[:, 0], kind="stable")
        likeliest = likeliest[parents[likeliest] >= 0]
        new, firsts = np.unique((parents * size + ngrams[:, -1])[likeliest], return_index=True)
        ngrams, own = ngrams[likeliest[firsts]], own[likeliest[firsts]]
        if order == 1:
            weights[1 + new] = own
            continue
        shorter = find(ngrams[:, 1:])
        suffix = np.append(suffix, np.where(shorter < 0, 1 + ngrams[:, -1], shorter))
        keys, weights = np.append(keys, new), np.concatenate([weights, own])
    children = np.bincount(keys[1:] // size, minlength=len(keys))
    probability, backoff = (np.ascontiguousarray(w) for w in (weights * np.float32(log(10))).T)
    tokens = (keys % size).astype(np.int32)
    return NGrams(tokens, first_children(children), suffix.astype(np.int32), probability, backoff)
