"""Topic accuracy on BBC articles, general and learnt, and links from stories to articles."""

from collections import Counter

import numpy as np

from benchmarks.common import manifest, options, rows
from segmentation.embeddings import PASSAGE, SAME_EVENT, embed_stories
from segmentation.topics.general import general_topics
from segmentation.topics.learnt import TopicModel, learn_topics, term_counts
from transcription.languages import get_language

ENGLISH = get_language("en")
FOLDS = 5
BBC = {
    "business": "economy",
    "entertainment": "arts",
    "politics": "politics",
    "sport": "sport",
    "tech": "science",
}


def articles(data):
    """In an order that is the same on every run."""
    every = rows(data / "text/en-bbc.jsonl.gz")
    every = [every[n] for n in np.random.default_rng(0).permutation(len(every))]
    return np.array([f"{r['title']}\n{r['text']}" for r in every], object), np.array(
        [r["topic"] for r in every]
    )


def selected(plain, texts, labels, each):
    """Naive Bayes on each topic's terms of the highest P(topic | term)."""
    counts = term_counts(texts, ENGLISH, {term: n for n, term in enumerate(plain.terms)})
    totals = counts.T @ (labels[:, None] == np.array(plain.topics))
    posteriors = (totals + 1) / (totals + 1).sum(1, keepdims=True)
    kept = np.unique(np.argsort(-posteriors, 0)[:each])
    return TopicModel(plain.topics, [plain.terms[n] for n in kept], plain.evidence[kept])


def learnt(data):
    texts, labels = articles(data)
    wrong = Counter()
    for fold in range(FOLDS):
        tested = np.arange(len(texts)) % FOLDS == fold
        known = texts[~tested], labels[~tested]
        plain = learn_topics(*known, ENGLISH, steps=0)
        models = {"naive Bayes": plain, "with trained weights": learn_topics(*known, ENGLISH)}
        models |= {f"with {n} terms a topic": selected(plain, *known, n) for n in (100, 500, 2000)}
        for name, model in models.items():
            wrong[name] += (model.topics_of(texts[tested], ENGLISH) != labels[tested]).sum()
    for name, count in wrong.items():
        print(f"{name}: {1 - count / len(texts):.2%} right, {count} of {len(texts)} wrong")


def general(data):
    texts, labels = articles(data)
    for family in ("english", "multilingual"):
        found = general_topics(
            embed_stories([text.split() for text in texts[:600]], family), family
        )
        right = np.mean(
            [one.startswith(BBC[label]) for one, label in zip(found, labels, strict=False)]
        )
        print(f"{family}: {right:.1%} of 600 get their section's topic, out of 17")


def links(data):
    """A story's second half stands for its article. The BBC's are of other events."""
    stories = [row["text"].split() for row in manifest(data / "speech/voa-stories")]
    aired = embed_stories([own[: len(own) // 2] for own in stories], "english")
    own = embed_stories([own[len(own) // 2 :][:PASSAGE] for own in stories], "english")
    others = embed_stories([text.split()[:PASSAGE] for text in articles(data)[0]], "english")
    print(
        f"{((aired * own).sum(1) >= SAME_EVENT).sum()} of {len(aired)} stories are linked "
        f"to their own",
        np.sort((aired * own).sum(1)).round(2),
        np.sort((aired @ others.T).max(1)).round(2),
    )
    print(f"{(aired @ others.T >= SAME_EVENT).sum()} links to the {len(others)} other articles")


PARTS = {"learnt": learnt, "general": general, "links": links}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        PARTS[part](chosen.data)
