"""Fit the fusion network to texts whose stories are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional

from segmentation.document import Document
from segmentation.embeddings import WIDTH as EMBEDDING
from segmentation.methods.fusion.features import CUE_BUCKETS, Features, extract
from segmentation.methods.fusion.network import REACH, log_odds
from segmentation.methods.fusion.weights import Ensemble
from segmentation.sentences import split_sentences
from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.words import untimed

MEMBERS, STEPS = 3, 500
WIDTH, STYLE_WIDTH = 48, 4
SENTENCES_A_STEP, RUN = 1024, 128
# A guessed sentence that starts this near to a boundary is not wrong, and not counted.
NEAR_WORDS = 10
MOST_ARTICLES = 500


@dataclass(frozen=True)
class Example:
    document: Document
    features: Features
    # The first word of each story but the first.
    boundaries: list[int]


def example_of(stories: Sequence[str], language: Language, family: str) -> Example:
    """Join stories into one text, and return it with its features and true boundaries."""
    lengths = np.cumsum([len(story.split()) for story in stories])
    document = Document(split_sentences(untimed(" ".join(stories)), language), language)
    return Example(document, extract(document, family), lengths[:-1].tolist())


def training_texts(bulletins: Sequence[Sequence[str]], articles: Sequence[str]) -> list[list[str]]:
    """Build the training texts: the bulletins, remixes of them, and bulletins made of articles.

    Each comes with and without punctuation.
    """
    stories = [story for bulletin in bulletins for story in bulletin]
    texts = [*map(list, bulletins), *remixed(stories, 0), *remixed(stories, 1)]
    texts += bulletins_of(articles, MOST_ARTICLES)
    return [form for text in texts for form in (text, bare(text)) if form]


def bare(stories: Sequence[str]) -> list[str]:
    """Remove capitals and punctuation, as some recognisers leave them out."""
    return [" ".join(words) for story in stories if (words := bare_words(story))]


def bulletins_of(articles: Sequence[str], most: int) -> Iterator[list[str]]:
    """Join the openings of at most `most` articles. Every fourth bulletin is one whole article."""
    rng = np.random.default_rng(0)
    waiting = [articles[n] for n in rng.permutation(len(articles))[:most]]
    while len(waiting) > 8:
        yield [waiting.pop()]
        for longest in (200, 250, 700)[: len(waiting) // 8]:
            lengths = rng.integers(longest // 5, longest, rng.integers(2, 9))
            yield [first_sentences(waiting.pop(), length) for length in lengths]


def remixed(stories: Sequence[str], seed: int) -> Iterator[list[str]]:
    """Shuffle the stories and cut most of them short, to get many boundaries from little text."""
    rng = np.random.default_rng(seed)
    cut = [
        first_sentences(stories[n], rng.integers(15, 120)) if rng.random() < 0.85 else stories[n]
        for n in rng.permutation(len(stories))
    ]
    return (cut[first : first + 30] for first in range(0, len(cut), 30))


def first_sentences(article: str, length: int | np.integer) -> str:
    """Cut an article at the first full stop after `length` words."""
    words = article.split()
    ends = (n for n in range(length, len(words)) if words[n - 1].endswith("."))
    return " ".join(words[: next(ends, len(words))])


def train(examples: Sequence[Example]) -> Ensemble:
    """Train the networks that find story starts."""
    targets, counted = np.hstack([_targets(example) for example in examples])
    return fit(examples, targets, counted, STYLE_WIDTH)


def fit(
    examples: Sequence[Example], truth: np.ndarray, counts: np.ndarray, style_width: int
) -> Ensemble:
    """Train an ensemble of networks.

    `truth` has a value, or a row of them, for each sentence; `counts` are their weights.
    """
    measures = torch.tensor(np.concatenate([e.features.measures for e in examples]))
    embeddings = torch.tensor(np.concatenate([e.features.embeddings for e in examples]))
    cues = sparse.vstack([e.features.cues for e in examples], "csr")
    targets, counted = (torch.tensor(own, dtype=torch.float32) for own in (truth, counts))
    ensemble = []
    for seed in range(MEMBERS):
        torch.manual_seed(seed)
        fixed = {"mean": measures.mean(0), "scale": measures.std(0) + 1e-3}
        weights = _initial(measures.shape[1], style_width, truth.shape[1:])
        optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.3)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=STEPS)
        for _ in range(STEPS):
            firsts = torch.randint(len(measures), (SENTENCES_A_STEP // RUN, 1))
            rows = (firsts + torch.arange(RUN)).ravel() % len(measures)
            odds = log_odds(
                weights | fixed,
                measures[rows],
                functional.dropout(embeddings[rows], 0.4),
                _dropped(cues[rows.numpy()], 0.4),
                lambda x: functional.dropout(x, 0.15),
            )
            optimiser.zero_grad()
            functional.binary_cross_entropy_with_logits(
                odds, targets[rows], counted[rows]
            ).backward()
            optimiser.step()
            schedule.step()
        ensemble.append({name: w.detach().numpy() for name, w in (weights | fixed).items()})
    return ensemble


def _dropped(cues: sparse.csr_array, share: float) -> torch.Tensor:
    values = functional.dropout(torch.tensor(cues.data), share)
    return torch.sparse_coo_tensor(
        np.array(cues.tocoo().coords), values, cues.shape, check_invariants=False
    )


def _initial(measures: int, style: int, outputs: tuple[int, ...]) -> dict[str, torch.Tensor]:
    def random(*shape: int) -> torch.Tensor:
        return torch.randn(shape) / np.prod(shape[:-1]) ** 0.5

    weights = {
        "measures": random(measures, WIDTH),
        "embeddings": torch.zeros(EMBEDDING, style),
        "cues": torch.zeros(CUE_BUCKETS, style),
        "style": random(style, WIDTH),
        "output": random(WIDTH, *(outputs or [1])).reshape(WIDTH, *outputs),
        "bias": torch.full(outputs, -2.5),
    }
    for layer, reach in enumerate(REACH):
        weights[f"kernel{layer}"] = random(2 * reach + 1, WIDTH, WIDTH)
        weights[f"bias{layer}"] = torch.zeros(WIDTH)
    return {name: tensor.requires_grad_() for name, tensor in weights.items()}


def _targets(example: Example) -> np.ndarray:
    """Return whether each sentence starts a story, and whether it counts in the loss."""
    starts = example.document.edges[:-1]
    is_guessed = np.array([sentence.is_guessed for sentence in example.document.sentences])
    targets, counted = np.zeros(len(starts)), np.ones(len(starts))
    for boundary in example.boundaries:
        distances = np.abs(starts - boundary)
        counted[is_guessed & (distances <= NEAR_WORDS)] = 0
        targets[distances.argmin()] = 1
    counted[targets == 1] = 1
    counted[0] = 0
    return np.array([targets, counted])
