"""Boundary F at 15 and 50 words, for every segmenter, on text."""

import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.common import manifest, options, rows
from bnsite.commands.train_segmenter import programme_of
from segmentation.methods import METHODS
from segmentation.methods.fusion.kind_training import labelled_texts, train_kinds
from segmentation.methods.fusion.segmenter import decode
from segmentation.methods.fusion.training import (
    Example,
    bare,
    bulletins_of,
    example_of,
    first_sentences,
    train,
    training_texts,
)
from segmentation.metrics import BoundaryCounts, match_boundaries, window_errors
from segmentation.stories import segment
from transcription.languages import get_language
from transcription.lm.articles import read_articles
from transcription.words import untimed

ENGLISH = get_language("en")
# The shipped weights are trained on the VOA bulletins before this one.
LATER_VOA = 24
Stories = Sequence[str]


def f_scores(pairs: Iterable[tuple[Sequence[float], Sequence[float]]]) -> str:
    pairs = list(pairs)
    totals = (sum((match_boundaries(*p, t) for p in pairs), BoundaryCounts()) for t in (15, 50))
    return " / ".join(f"{total.f:.2f}" for total in totals)


def boundaries(stories: Stories, method: str, code: str = "en") -> tuple[list[int], list[int]]:
    found = segment(untimed(" ".join(stories)), get_language(code), method).stories
    true = np.cumsum([len(story.split()) for story in stories])[:-1].tolist()
    return true, [story.first_word for story in found[1:]]


def texts(data: Path, name: str) -> list[Stories]:
    return [row["segments"] for row in rows(data / "stories" / name)]


def without_idents(stories: Stories) -> Stories:
    return [story for story in stories if len(story.split()) > 25 or "VOA" not in story]


def voa_with_kinds(data: Path) -> list[dict]:
    """A short segment that names the station is an ident."""

    def kind(text: str) -> str:
        is_plug = "voanews" in text and len(text.split()) < 45
        return "story" if without_idents([text]) and not is_plug else "ident"

    return [
        {"segments": own, "kinds": list(map(kind, own))}
        for own in texts(data, "voa-bulletins.jsonl")
    ]


def invented_breaks(data: Path) -> list[dict]:
    """Other kinds of advert than CNN's few, each several times, between VOA's stories."""
    own = json.loads(Path(__file__).with_name("invented_breaks.json").read_text())
    stories = [
        s for b in texts(data, "voa-bulletins.jsonl")[:LATER_VOA] for s in b if len(s.split()) > 45
    ]
    draw, found = random.Random(0), []
    for _ in range(4):
        breaks = [(text, kind) for kind in ("advert", "teaser", "ident") for text in own[kind]]
        pairs = [
            pair
            for one in draw.sample(breaks, len(breaks))
            for pair in ((first_sentences(draw.choice(stories), 30), "story"), one)
        ]
        found.append(
            {"segments": [text for text, _ in pairs], "kinds": [kind for _, kind in pairs]}
        )
    return found


def cnn_by_date(data: Path) -> None:
    """Fusion is trained as shipped, but for one date of CNN, on which it is then tested."""

    @cache
    def example(stories: tuple[str, ...]) -> Example:
        return example_of(stories, ENGLISH, "english")

    def programmes(own: list[dict]) -> list:
        return [
            programme_of(row["segments"], row.get("kinds") or ["story"] * len(row["segments"]))
            for row in own
        ]

    cnn = {name: rows(data / f"stories/cnn-{name}.jsonl") for name in ("stories", "programmes")}
    articles = [article.text for article in read_articles(data / "text/en-bbc.jsonl.gz")]
    voa, results = voa_with_kinds(data)[:LATER_VOA], defaultdict(lambda: ([], Counter()))
    for date in sorted({row["id"][:10] for row in cnn["stories"]}):
        known = {
            name: [r for r in own if not r["id"].startswith(date)] + voa
            for name, own in cnn.items()
        }
        training = training_texts([row["segments"] for row in known["stories"]], articles)
        labelled = labelled_texts(programmes(known["programmes"] + invented_breaks(data)), articles)
        ensembles = (
            train([example(tuple(text)) for text in training]),
            train_kinds([example(tuple(text for text, _ in one)) for one in labelled], labelled),
        )
        for name, own in cnn.items():
            tested = labelled_texts(programmes([r for r in own if r["id"].startswith(date)]), [])
            for n, one in enumerate(tested):
                e = example(tuple(text for text, _ in one))
                found = decode(e.document, e.features, *ensembles)
                edges = e.document.edges[[0, *found.confidences, -1]]
                kinds = [found.kinds.get(first, "story") for first in (0, *found.confidences)]
                true = np.repeat(
                    [str(kind) for _, kind in one], [len(text.split()) for text, _ in one]
                )
                form = "bare" if n >= len(tested) / 2 else "punctuated"
                for pairs, words in (results[name, form, "all"], results[name, form, date]):
                    pairs.append((e.boundaries, edges[1:-1]))
                    words.update(zip(true, np.repeat(kinds, np.diff(edges)), strict=True))
    for key, (pairs, words) in sorted(results.items()):
        totals = Counter(true for true, _ in words.elements())
        right = words + Counter({("ident", "ident"): words["ident", "sign-off"]})
        shares = (
            f"{kind} {right[kind, kind] / totals[kind]:.1%}"
            for kind in sorted(totals.keys() - {"None"})
        )
        print(*key, f"F {f_scores(pairs)}; words labelled rightly:", *shares)


def false_labels(data: Path) -> None:
    """Of words that are all story, in text that the shipped weights have not seen."""
    sets = {"VOA stories": ([[row["text"]] for row in manifest(data / "speech/voa-stories")], "en")}
    sets["VOA bulletins"] = (
        [
            [s for s, k in zip(*r.values(), strict=True) if k == "story"]
            for r in voa_with_kinds(data)[LATER_VOA:]
        ],
        "en",
    )
    for name, code in (
        ("en-wikinews", "en"),
        ("ms-news", "ms"),
        ("es-news", "es"),
        ("et-news", "et"),
    ):
        sets[name] = (
            list(bulletins_of([r["text"] for r in rows(data / f"text/{name}.jsonl.gz")], 200)),
            code,
        )
    for name, (own, code) in sets.items():
        words = Counter()
        for stories in own:
            for story in segment(untimed(" ".join(stories)), get_language(code)).stories:
                words[story.kind] += story.word_count
        print(name, *(f"{kind} {count / words.total():.1%}" for kind, count in words.most_common()))


def every_method(data: Path) -> None:
    cnn, voa = texts(data, "cnn-stories.jsonl"), texts(data, "voa-bulletins.jsonl")[LATER_VOA:]
    sets = {
        "CNN": (cnn, "en"),
        "CNN bare": (list(map(bare, cnn)), "en"),
        "VOA": (voa, "en"),
        "VOA without idents": (list(map(without_idents, voa)), "en"),
    }
    for code in ("ms", "es", "et"):
        articles = [row["text"] for row in rows(data / f"text/{code}-news.jsonl.gz")]
        sets[code] = [stories for stories in bulletins_of(articles, 200) if len(stories) > 1], code
    singles = [[row["text"]] for row in manifest(data / "speech/voa-stories")]
    choi = texts(data, "choi-3-11.jsonl.gz")
    for method in METHODS:
        scores = {
            name: f_scores(boundaries(stories, method, code) for stories in own)
            for name, (own, code) in sets.items()
            # The shipped weights have seen all of CNN.
            if not (method.startswith("fusion") and name.startswith("CNN"))
        }
        error = fmean(
            window_errors(*boundaries(s, method), len(" ".join(s).split())).pk for s in choi
        )
        whole = sum(not boundaries(story, method)[1] for story in singles)
        print(
            method, scores, f"Choi Pk {100 * error:.0f}; {whole}/{len(singles)} whole", flush=True
        )


def speed(data: Path) -> None:
    from nltk.tokenize import TextTilingTokenizer

    def timed(work: Callable[[], object]) -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    first, *others = texts(data, "cnn-stories.jsonl")
    hour = untimed(" ".join(story for stories in others for story in stories))[:9000]
    paragraphs = " ".join(w.text + "\n\n" * w.text.endswith(".") for w in hour)
    for method in METHODS:
        boundaries(first, method)
        print(f"{method}: {timed(lambda m=method: segment(hour, ENGLISH, m)):.3f} s")
    peer = TextTilingTokenizer(stopwords=ENGLISH.stop_words)
    print(f"NLTK: {timed(lambda: peer.tokenize(paragraphs)):.2f} s")


PARTS = {"cnn": cnn_by_date, "labels": false_labels, "methods": every_method, "speed": speed}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        PARTS[part](chosen.data)
