import logging
from collections.abc import Iterator
from contextlib import contextmanager


class TranscriptionError(Exception):
    """A failure whose message is one sentence, fit to show to the user."""


class InputError(TranscriptionError):
    """One input file cannot be used. The message is the cause, to follow the file's name."""


class TextError(TranscriptionError):
    """Text for a language model is missing or cannot be read."""


class ModelError(TranscriptionError):
    """A model cannot be loaded, or cannot do what was asked."""


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Turn any failure while a model loads into a ModelError of one sentence."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:
        logging.getLogger(__name__).debug("Loading %s failed", model, exc_info=True)
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise ModelError(f"The model {model} could not be loaded ({cause}).") from error
