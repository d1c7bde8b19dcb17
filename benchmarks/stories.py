"""Boundary F at 15 and 50 words, for every segmenter, on text."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.common import manifest, options, rows
from segmentation.methods import METHODS
from segmentation.methods.fusion.segmenter import decode
from segmentation.methods.fusion.training import (
    Example,
    bare,
    bulletins_of,
    example_of,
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


def cnn_by_date(data: Path) -> None:
    """Fusion is trained as shipped, but for one date of CNN, on which it is then tested."""

    @cache
    def example(stories: tuple[str, ...]) -> Example:
        return example_of(stories, ENGLISH, "english")

    programmes = [(r["id"][:10], r["segments"]) for r in rows(data / "stories/cnn-stories.jsonl")]
    articles = [article.text for article in read_articles(data / "text/en-bbc.jsonl.gz")]
    voa = texts(data, "voa-bulletins.jsonl")[:LATER_VOA]
    results: dict[str, list] = {"punctuated": [], "bare": []}
    for date in sorted(dict(programmes)):
        training = training_texts([text for day, text in programmes if day != date] + voa, articles)
        ensemble = train([example(tuple(text)) for text in training])
        for (form, own), write in zip(results.items(), (list, bare), strict=True):
            tested = [example(tuple(write(text))) for day, text in programmes if day == date]
            found = (decode(e.document, e.features, ensemble).confidences for e in tested)
            pairs = [
                (e.boundaries, e.document.edges[list(f)])
                for e, f in zip(tested, found, strict=True)
            ]
            own += pairs
            print(f"  {date} {form}: {f_scores(pairs)}", flush=True)
    for form, pairs in results.items():
        print(f"fusion, CNN {form}: {f_scores(pairs)}")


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


PARTS = {"cnn": cnn_by_date, "methods": every_method, "speed": speed}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        PARTS[part](chosen.data)
