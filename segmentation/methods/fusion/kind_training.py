"""Fit the network that tells adverts, teasers and idents from stories."""

from collections.abc import Iterator, Sequence

import numpy as np

from segmentation.kinds import Kind
from segmentation.methods.fusion.labelling import LEARNT
from segmentation.methods.fusion.training import Example, bare, bulletins_of, first_sentences, fit
from segmentation.methods.fusion.weights import Ensemble
from transcription.languages import get_language
from transcription.languages.sentence_ends import split_text

STYLE_WIDTH = 12
MOST_ARTICLES = 400
# Each segment's text and kind. One whose kind is None is not learnt from.
Programme = Sequence[tuple[str, Kind | None]]


def labelled_texts(programmes: Sequence[Programme], articles: Sequence[str]) -> list[Programme]:
    """Build the training texts: the programmes, and bulletins made of articles.

    The bulletins come with and without breaks, and every text with and without punctuation.
    """
    joined = [
        [(story, Kind.STORY) for story in own] for own in bulletins_of(articles, MOST_ARTICLES)
    ]
    texts = [*programmes, *joined, *(_interrupted(joined, programmes))]
    stripped = [[(own, kind) for text, kind in one for own in bare([text])] for one in texts]
    return [*texts, *filter(None, stripped)]


def _interrupted(
    bulletins: Sequence[Programme], programmes: Sequence[Programme]
) -> Iterator[Programme]:
    """Put pieces of the programmes' breaks into other news, so that their own news is no cue."""
    rng = np.random.default_rng(0)
    breaks = [
        (text, kind) for own in programmes for text, kind in own if kind not in (Kind.STORY, None)
    ]
    for bulletin in bulletins if breaks else ():
        mixed: list[tuple[str, Kind | None]] = []
        for story, _ in bulletin:
            text, kind = breaks[rng.integers(len(breaks))]
            sentences = split_text(text, get_language("en"))
            first = rng.integers(max(len(sentences) - 8, 1)) if kind == Kind.ADVERT else 0
            mixed += [
                (first_sentences(story, 80), Kind.STORY),
                (" ".join(sentences[first : first + 10]), kind),
            ]
        yield mixed


def train_kinds(examples: Sequence[Example], programmes: Sequence[Programme]) -> Ensemble:
    """Train the networks that label each sentence as an advert, a teaser or an ident."""
    kinds = []
    for example, programme in zip(examples, programmes, strict=True):
        edges = example.document.edges
        segments = np.searchsorted(example.boundaries, (edges[:-1] + edges[1:]) / 2)
        kinds += [programme[n][1] for n in segments]
    truth = np.array(
        [[(Kind.IDENT if k == Kind.SIGN_OFF else k) == one for one in LEARNT] for k in kinds]
    )
    return fit(examples, truth, np.array([[kind is not None] for kind in kinds]), STYLE_WIDTH)
