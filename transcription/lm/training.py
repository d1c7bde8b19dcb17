"""Train a language model from articles."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from math import exp
from pathlib import Path

import numpy as np

from transcription.errors import TextError
from transcription.languages import Language
from transcription.lm.arpa import is_arpa, read_arpa
from transcription.lm.articles import Article, read_articles, sampled
from transcription.lm.corpus import MARKS, Corpus
from transcription.lm.kneser_ney import estimate
from transcription.lm.model import LanguageModel, ScoredWord
from transcription.lm.ngrams import FIRST_TOKEN, UNKNOWN
from transcription.lm.vocabulary import MOST_WORDS, rank_words, word_shares
from transcription.lm.words import START, STOP, Context, WordNGrams
from transcription.runtime.cache import built_once, cache_path

ORDER = 3
MOST_HELD_OUT = 10_000
# Raise a language's number when its text is normalised differently, so that cached models are
# trained again. The site's stored models need a migration that asks for that.
TEXT_VERSIONS = {"es": 2}


def model_from_file(path: Path, language: Language) -> LanguageModel:
    """Train on a file of text or read an ARPA file, or find the model that it gave before."""
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise TextError(f"{path} cannot be read ({error.strerror}).") from error

    def build(folder: Path) -> None:
        if is_arpa(path):
            convert_arpa(path, folder, str(path))
        else:
            characters = sum(len(article.text) for article in read_articles(path))
            train(sampled(read_articles(path), characters), language, folder, str(path))

    version = [TEXT_VERSIONS[language.code]] if language.code in TEXT_VERSIONS else []
    return LanguageModel(built_once(cache_path("text", digest, language.code, *version), build))


def train(articles: Iterable[Article], language: Language, folder: Path, name: str) -> None:
    """Train a model on articles, and save it in `folder`. Raises TextError, which uses `name`."""
    corpus = Corpus.from_articles(articles, language)
    if not len(corpus.stream):
        raise TextError(f"{name} holds no words.")
    train_on(corpus, folder)


def train_on(corpus: Corpus, folder: Path) -> None:
    """Train a model on a corpus, and save it in `folder`."""
    held_out = _held_out_scores(corpus)
    (folder / "held-out.json").write_text(json.dumps(held_out))
    has_capital = [form.lstrip(MARKS)[:1].isupper() for form in corpus.forms]
    capitalised = np.array(has_capital)[corpus.stream].mean()
    facts: dict[str, object] = {
        "is_text": True,
        # Text that is all in one case can teach nothing about capitals and punctuation.
        "has_capitals": bool(0.02 < capitalised < 0.7),
        "words": len(corpus.stream),
        "articles": len(corpus.days),
        "perplexity": perplexity(score for _, score in held_out),
    }
    _save(corpus, word_model(corpus), facts, folder)


def convert_arpa(path: Path, folder: Path, name: str) -> None:
    """Save an ARPA file as a model in `folder`. Raises TextError, which calls the file `name`."""
    model = read_arpa(path, name)
    _save(Corpus.imitating(model), model, {"is_text": False}, folder)


def perplexity(scores: Iterable[float | None]) -> float | None:
    """Return the perplexity over the words that the model knows, or None if it knows none."""
    known = [score for score in scores if score is not None]
    return exp(-sum(known) / len(known)) if known else None


def _save(corpus: Corpus, model: WordNGrams, facts: dict[str, object], folder: Path) -> None:
    corpus.save(folder)
    model.save(folder / "words")
    digest = hashlib.sha256(repr(corpus.forms).encode())
    digest.update(model.ngrams.probability.data)
    sizes = {"vocabulary": len(model.words), "ngrams": len(model.ngrams)}
    (folder / "facts.json").write_text(json.dumps(facts | sizes | {"digest": digest.hexdigest()}))


def word_model(corpus: Corpus) -> WordNGrams:
    """Estimate a word trigram model of a corpus.

    >>> from transcription.languages import get_language
    >>> corpus = Corpus.from_articles([Article("The ferry sails.")], get_language("en"))
    >>> word_model(corpus).following(("the", "ferry"))
    ['sails']
    """
    words, stream = corpus.sentences()
    if len(words) > MOST_WORDS:
        kept = rank_words([(word_shares(corpus), 1)])[:MOST_WORDS]
        numbers = {word: number for number, word in enumerate(kept, FIRST_TOKEN)}
        table = [*range(FIRST_TOKEN), *(numbers.get(word, UNKNOWN) for word in words)]
        words, stream = kept, np.array(table, np.int32)[stream]
    return WordNGrams(words, estimate(stream, FIRST_TOKEN + len(words), ORDER))


def in_context(words: Iterable[str]) -> Iterator[tuple[str, Context]]:
    """Yield each word with the words before it in its sentence. STOP ends a sentence."""
    context: Context = (START,)
    for word in words:
        yield word, context
        context = (START,) if word == STOP else (context[-1], word)


def _held_out_scores(corpus: Corpus) -> list[ScoredWord]:
    """Score the words of some articles with a model of the others."""
    count = len(corpus.days)
    if count < 2:
        return []
    shuffled = np.random.default_rng(0).permutation(count)
    sizes = np.diff(corpus.articles)[shuffled].cumsum()
    taken = min(max(1, int(np.searchsorted(sizes, min(MOST_HELD_OUT, sizes[-1] / 10)))), count - 1)
    model = word_model(corpus.select(sorted(shuffled[taken:])))
    words, stream = corpus.select(shuffled[:taken]).sentences()
    names = ["", START, STOP, *words]
    text = [names[number] for number in stream[:MOST_HELD_OUT] if names[number] != START]
    return [ScoredWord(word, model.score(word, context)) for word, context in in_context(text)]
