"""Our perplexity against lmplz's (which must be on PATH), and training on ten million words."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import WAV2VEC2, options, run
from transcription.languages import get_language
from transcription.lm.arpa import read_arpa
from transcription.lm.articles import read_articles, read_lines
from transcription.lm.corpus import Corpus
from transcription.lm.training import in_context, perplexity, word_model
from transcription.lm.words import START, STOP

TRAIN = f"""
import sys, time, pathlib
from transcription.languages import get_language
from transcription.lm.training import model_from_file
from transcription.recognisers.catalogue import _folder
from transcription.recognisers.ctc.vocabulary import Vocabulary
import os
vocabulary, english = Vocabulary(_folder("{WAV2VEC2}")), get_language("en")
os.environ["BNSITE_CACHE"] = sys.argv[2]
began = time.perf_counter()
model = model_from_file(pathlib.Path(sys.argv[1]), english)
sizes = len(model.words.ngrams), len(model.tokens(vocabulary))
model.sounds(english), model.spelling
print(model.facts["words"], "words,", sizes, "n-grams,", round(time.perf_counter() - began, 2), "s")
"""


def against_lmplz(data: Path, folder: Path) -> None:
    def words_of(corpus: Corpus) -> list[str]:
        vocabulary, stream = corpus.sentences()
        names = ["", START, STOP, *vocabulary]
        return [names[number] for number in stream if names[number] != START]

    corpus = Corpus.from_articles(read_articles(data / "text/en-domain.txt.gz"), get_language("en"))
    articles = range(len(corpus.days))
    training, test = corpus.select(n for n in articles if n % 20), corpus.select(articles[::20])
    (folder / "text").write_text(" ".join(words_of(training)).replace(STOP, "\n"))
    run("lmplz", "-o", 3, "-S", "500M", "--text", folder / "text", "--arpa", folder / "arpa")
    for name, model in {
        "ours": word_model(training),
        "lmplz": read_arpa(folder / "arpa", ""),
    }.items():
        print(name, perplexity(model.score(*pair) for pair in in_context(words_of(test))))


def ten_million_words(data: Path, folder: Path) -> None:
    """Two million words five times over, with a third of them redrawn so that n-grams are new."""
    texts = (data / f"text/en-{role}.txt.gz" for role in ("generic", "domain"))
    lines = [line.split() for path in texts for line in read_lines(path) if line.strip()]
    words, rng = [word for line in lines for word in line], np.random.default_rng(0)
    with (folder / "large.txt").open("w") as file:
        for line in lines * 5:
            draws = rng.integers(3 * len(words), size=len(line))
            print(
                *(words[n] if n < len(words) else w for w, n in zip(line, draws, strict=True)),
                file=file,
            )
    for label in ("training", "loading"):
        done = run(sys.executable, "-c", TRAIN, folder / "large.txt", folder / "cache")
        print(f"{label}: {done.output.strip()}, {done.megabytes:.0f} MB")


PARTS = {"perplexity": against_lmplz, "training": ten_million_words}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](chosen.data, Path(scratch))
