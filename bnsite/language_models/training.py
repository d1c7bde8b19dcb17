"""Train a generic or domain model from what has been uploaded and corrected."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from django.conf import settings

from bnsite.archive.models import Collection, Recording
from bnsite.language_models.models import Text, TrainedModel
from bnsite.language_models.store import refresh_reports, store_model
from segmentation.sentences import split_sentences
from transcription.errors import TextError
from transcription.languages import get_language
from transcription.lm.articles import Article, read_articles
from transcription.lm.training import convert_arpa, train
from transcription.words import Origin, text_of

# Told the stage, and the share of the whole that is done.
Progress = Callable[[str, float], object]
READING = 0.6


def retrain(
    collection: Collection | None, language: str, corrected: Iterable[Recording], progress: Progress
) -> None:
    """A file that cannot be read is marked and left out, so that it blocks no other."""
    texts = Text.objects.filter(collection=collection, language=language, fault="")
    usable = [text for text in texts if _is_readable(text)]
    sentences = [article for recording in corrected for article in _corrected_sentences(recording)]
    if not usable and not sentences:
        TrainedModel.objects.filter(collection=collection, language=language).delete()
    else:
        with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
            if usable and usable[0].is_arpa:
                progress("Reading the ARPA file", 0)
                convert_arpa(Path(usable[0].file.path), Path(scratch), usable[0].name)
            else:
                articles = chain(sentences, _articles(usable, progress))
                train(articles, get_language(language), Path(scratch), "The text")
            progress("Measuring the model", 0.85)
            store_model(Path(scratch), collection, language)
    if not collection:
        refresh_reports(language)


def _is_readable(text: Text) -> bool:
    if text.is_arpa:
        return True
    try:
        text.characters = sum(len(a.text) for a in read_articles(Path(text.file.path), text.name))
    except TextError as error:
        text.fault = str(error)
    text.save(update_fields=["characters", "fault"])
    return not text.fault


def _articles(texts: Sequence[Text], progress: Progress) -> Iterator[Article]:
    done, total = 0, sum(text.characters for text in texts)
    for text in texts:
        for article in read_articles(Path(text.file.path), text.name):
            progress("Reading the text", READING * done / max(total, 1))
            done += len(article.text)
            yield article
    progress("Counting n-grams", READING)


def _corrected_sentences(recording: Recording) -> list[Article]:
    """Only what a person has touched: the rest would teach the model its own mistakes."""
    lines = [
        text_of(list(sentence.words))
        for sentence in split_sentences(recording.words, get_language(recording.language))
        if any(word.origin == Origin.CORRECTED for word in sentence.words)
    ]
    return [Article("\n".join(lines))] if lines else []
