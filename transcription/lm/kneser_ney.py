"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), as KenLM's lmplz does it."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from transcription.lm.ngrams import BEGIN, END, NGrams, first_children

Numbers = NDArray[np.int32]
# For counts of 0, 1, 2 and more, when the text is too small or too regular to estimate them.
FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5], np.float32)


@dataclass
class _Order:
    """All n-grams of one length. `prefix` and `suffix` number n-grams that are one shorter."""

    token: Numbers
    prefix: Numbers
    suffix: Numbers
    count: Numbers
    begins_sentence: NDArray[np.bool_]


def estimate(stream: NDArray[np.integer], vocabulary_size: int, order: int) -> NGrams:
    """Estimate an n-gram model from a stream of sentences, each as BEGIN, tokens, END."""
    orders = _count(stream, vocabulary_size, order)
    for shorter, longer in itertools.pairwise(orders):
        contexts = np.bincount(longer.suffix, minlength=len(shorter.token))
        shorter.count = np.where(shorter.begins_sentence, shorter.count, contexts).astype(np.int32)
    orders[0].count[BEGIN] = 0

    total = 1 + sum(len(ngrams.token) for ngrams in orders)
    token, suffix, children = (np.zeros(total, np.int32) for _ in range(3))
    probability, backoff = np.zeros(total, np.float32), np.zeros(total, np.float32)
    lower = np.array([1 / (vocabulary_size - 1)], np.float32)
    contexts_at = slice(0, 1)
    while orders:
        ngrams = orders.pop(0)
        here = slice(contexts_at.stop, contexts_at.stop + len(ngrams.token))
        children[contexts_at] = np.bincount(ngrams.prefix, minlength=len(lower))
        lower, left_over = _interpolate(ngrams, lower)
        backoff[contexts_at], probability[here] = np.log(left_over), np.log(lower)
        token[here], suffix[here] = ngrams.token, contexts_at.start + ngrams.suffix
        contexts_at = here
    return NGrams(token, first_children(children), suffix, probability, backoff)


def _count(stream: NDArray[np.integer], vocabulary_size: int, order: int) -> list[_Order]:
    tokens = np.arange(vocabulary_size, dtype=np.int32)
    counts = np.bincount(stream, minlength=vocabulary_size).astype(np.int32)
    orders = [_Order(tokens, np.zeros_like(tokens), np.zeros_like(tokens), counts, tokens == BEGIN)]
    # For each place in the stream, the number of the n-gram that starts there.
    numbers = stream.astype(np.int32)
    places = np.arange(len(stream), dtype=np.int32)
    for length in range(1, order):
        places = places[stream[places + (length - 1)] != END]
        keys = numbers[places].astype(np.int64)
        keys *= vocabulary_size
        keys += stream[places + length]
        ranking = np.argsort(keys)
        keys.sort()
        places = places[ranking]
        del ranking
        is_new = np.ones(len(keys), np.bool_)
        np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
        del keys
        firsts = np.flatnonzero(is_new).astype(np.int32)
        example = places[firsts]
        orders.append(
            _Order(
                token=stream[example + length],
                prefix=numbers[example],
                suffix=numbers[example + 1],
                count=np.diff(firsts, append=np.int32(len(places))),
                begins_sentence=stream[example] == BEGIN,
            )
        )
        numbers[places] = np.cumsum(is_new, dtype=np.int32) - 1
        # Back in the stream's order, the next round reads memory in sequence.
        places.sort()
    return orders


def _interpolate(
    ngrams: _Order, lower: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return each n-gram's probability, and the share that each context leaves to a shorter one."""
    discount = _discounts(ngrams.count)[np.minimum(ngrams.count, 3)]
    totals = np.bincount(ngrams.prefix, ngrams.count, len(lower)).astype(np.float32)
    left_over = np.bincount(ngrams.prefix, discount, len(lower)).astype(np.float32)
    unseen = totals == 0
    totals[unseen] = left_over[unseen] = 1
    left_over /= totals
    own = (ngrams.count.astype(np.float32) - discount) / totals[ngrams.prefix]
    return own + left_over[ngrams.prefix] * lower[ngrams.suffix], left_over


def _discounts(counts: Numbers) -> NDArray[np.float32]:
    n = np.bincount(np.minimum(counts, 5), minlength=6)
    if not n[1:5].all():
        return FALLBACK_DISCOUNTS
    y = n[1] / (n[1] + 2 * n[2])
    discounts = np.array([0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))], np.float32)
    return discounts if (discounts[1:] > 0).all() else FALLBACK_DISCOUNTS
