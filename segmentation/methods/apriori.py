"""TextTiling with association rules, reconstructed from the abstract of Khalaf's thesis (2015)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from segmentation.blocks import Scores
from segmentation.document import Boundaries, Document
from segmentation.methods.tiling import block_similarity, count_terms, pseudo_sentences, tile

Itemset = tuple[str, ...]
LEAST_SUPPORT, LARGEST_ITEMSET, LEAST_CONFIDENCE = 2, 3, 0.5
NOUN_WEIGHT, ASSOCIATE_WEIGHT = 2.0, 0.3
# An itemset is local between two occurrences that are this few transactions apart.
LOCAL = 3
CUT_PENALTY = 0.03


class Rule(NamedTuple):
    given: str
    implied: str
    confidence: float


def apriori(document: Document) -> Boundaries:
    """Find story boundaries by TextTiling with association rules.

    Associated terms make blocks more alike, and a cut through a local itemset is penalised.
    """
    transactions = pseudo_sentences(document, document.language.is_noun)
    itemsets = frequent_itemsets(transactions)
    counts, sentences, columns = count_terms(document)
    nouns = {term for items in transactions for term in items}
    weights = sparse.diags_array(
        [NOUN_WEIGHT if term in nouns else 1.0 for term in columns] or [1.0]
    )
    widened = weights + ASSOCIATE_WEIGHT * weights @ _associations(
        itemsets, columns, counts.shape[1]
    )
    cohesion = block_similarity(counts @ widened)
    cohesion += CUT_PENALTY * _itemsets_cut(itemsets, counts.shape[0])
    return tile(document, counts, cohesion, sentences @ widened)


def frequent_itemsets(transactions: Sequence[Sequence[str]]) -> dict[Itemset, list[int]]:
    """Map each frequent itemset to the transactions that hold it, by the Apriori algorithm."""
    frequent: dict[Itemset, list[int]] = {}
    remaining = [sorted(set(items)) for items in transactions]
    for size in range(1, LARGEST_ITEMSET + 1):
        found: dict[Itemset, list[int]] = defaultdict(list)
        for number, items in enumerate(remaining):
            for itemset in combinations(items, size):
                if size == 1 or all(s in frequent for s in combinations(itemset, size - 1)):
                    found[itemset].append(number)
        kept = {itemset: own for itemset, own in found.items() if len(own) >= LEAST_SUPPORT}
        frequent |= kept
        alive = {item for itemset in kept for item in itemset}
        remaining = [[item for item in items if item in alive] for items in remaining]
    return frequent


def rules(itemsets: dict[Itemset, list[int]]) -> Iterator[Rule]:
    """Yield the confident association rules between two terms."""
    for itemset, own in itemsets.items():
        for given, implied in (itemset, itemset[::-1]) if len(itemset) == 2 else ():
            if (confidence := len(own) / len(itemsets[given,])) >= LEAST_CONFIDENCE:
                yield Rule(given, implied, confidence)


def _associations(
    itemsets: dict[Itemset, list[int]], columns: dict[str, int], size: int
) -> sparse.csr_array:
    matrix = sparse.dok_array((size, size))
    for given, implied, confidence in rules(itemsets):
        matrix[columns[given], columns[implied]] = confidence
    # However many terms one implies, together they count for no more than it does.
    return matrix.multiply(1 / np.maximum(matrix.sum(1), 1)[:, None]).tocsr()


def _itemsets_cut(itemsets: dict[Itemset, list[int]], transactions: int) -> Scores:
    cut = np.zeros(transactions - 1)
    for itemset, own in itemsets.items():
        for first, second in pairwise(own):
            if second - first <= LOCAL and len(itemset) > 1:
                cut[first:second] += 1 / len(own) ** 0.5
    return np.sqrt(cut)
