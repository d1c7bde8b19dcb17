"""Train a generic or domain model from what has been uploaded and corrected."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from django.conf import settings
from django.db.models import Sum

from bnsite.archive.models import Collection, Recording
from bnsite.core.digests import digest_of
from bnsite.core.storage import local_copy
from bnsite.language_models.models import Text, TrainedModel
from bnsite.language_models.store import refresh_reports, store_model, trained_model
from segmentation.sentences import split_sentences
from transcription.errors import TextError
from transcription.languages import get_language
from transcription.lm.articles import MOST_TEXT, Article, read_articles, sampled
from transcription.lm.corpus import Corpus
from transcription.lm.names.articles import PARTLY_RECOGNISED
from transcription.lm.overlap import shares_within, without
from transcription.lm.training import convert_arpa, train_on
from transcription.words import Origin, Word, middle, text_of

# Told the stage, and the share of the whole that is done.
Progress = Callable[[str, float], object]
READING = 0.6


def retrain(
    collection: Collection | None,
    code: str,
    corrected: Iterable[Recording],
    references: Sequence[str],
    progress: Progress,
    on_saving: Callable[[], object],
) -> None:
    """Train a model, unless nothing has changed. No passage of the `references` gets in."""
    texts = Text.objects.filter(collection=collection, language=code, fault="")
    taught = {one.pk: own for one in corrected if (own := _corrected_sentences(one))}
    sentences = list(chain.from_iterable(taught.values()))
    language, rows = (
        get_language(code),
        TrainedModel.objects.filter(collection=collection, language=code),
    )
    if rows.filter(inputs=_digest(texts, sentences)).exists():
        model = trained_model(collection, code)
        if model and not (
            model.facts["is_text"] and any(shares_within(model.corpus, references, language))
        ):
            return
    # A file that cannot be read is marked and left out, so that it blocks no other.
    usable = [text for text in texts if _is_readable(text)]
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        if usable and usable[0].is_arpa:
            progress("Reading the ARPA file", 0)
            with local_copy(usable[0].file) as path:
                convert_arpa(path, Path(scratch), usable[0].name)
        else:
            corpus = Corpus.from_articles(
                chain(
                    sentences,
                    sampled(_articles(usable, progress), sum(text.characters for text in usable)),
                ),
                language,
            )
            if len((corpus := without(corpus, references, language)).stream):
                train_on(corpus, Path(scratch))
        if any(Path(scratch).iterdir()):
            row = TrainedModel(
                collection=collection,
                language=code,
                inputs=_digest(usable, sentences),
                learnt_from={"texts": [text.pk for text in usable], "recordings": list(taught)},
            )
            store_model(Path(scratch), row, on_saving)
        else:
            rows.delete()
    if not collection:
        refresh_reports(code)


def _digest(texts: Iterable[Text], sentences: list[Article]) -> str:
    return digest_of(([text.pk for text in texts], sentences))


def _is_readable(text: Text) -> bool:
    if text.is_arpa:
        return True
    try:
        text.characters = sum(len(article.text) for article in _read(text))
        if _characters_before(text) + text.characters > MOST_TEXT:
            raise TextError(
                f"With it, this language would have more than {MOST_TEXT / 1e9:g} GB of text here."
            )
    except TextError as error:
        text.fault = str(error)
    text.save(update_fields=["characters", "fault"])
    return not text.fault


def _characters_before(text: Text) -> int:
    beside = Text.objects.filter(collection=text.collection, language=text.language, fault="")
    return beside.filter(pk__lt=text.pk).aggregate(total=Sum("characters"))["total"] or 0


def _articles(texts: Sequence[Text], progress: Progress) -> Iterator[Article]:
    done, total = 0, sum(text.characters for text in texts)
    for text in texts:
        for article in _read(text):
            progress("Reading the text", READING * done / max(total, 1))
            done += len(article.text)
            yield article
    progress("Counting n-grams", READING)


def _read(text: Text) -> Iterator[Article]:
    with local_copy(text.file) as path:
        yield from read_articles(path, text.name)


def _corrected_sentences(recording: Recording) -> list[Article]:
    """Only what a person has touched: the rest would teach the model its own mistakes."""
    # Nobody has read the sentence around a name that a review mended.
    mends = list(recording.corrections.filter(mend__isnull=False, is_undone=False))

    def is_typed(word: Word) -> bool:
        if word.origin != Origin.CORRECTED or word.language:
            return False
        return not any(mend.start <= middle(word) <= mend.end for mend in mends)

    lines = [
        text_of(list(sentence.words))
        for sentence in split_sentences(recording.words, get_language(recording.language))
        if any(map(is_typed, sentence.words))
    ]
    return [Article("\n".join(lines), PARTLY_RECOGNISED)] if lines else []
