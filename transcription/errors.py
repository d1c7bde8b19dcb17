class TranscriptionError(Exception):
    """A failure whose message is one sentence, fit to show to the user."""


class InputError(TranscriptionError):
    """One input file cannot be used. The message is the cause, to follow the file's name."""


class TextError(TranscriptionError):
    """Text for a language model is missing or cannot be read."""


class ModelError(TranscriptionError):
    """An acoustic model cannot be loaded, or cannot do what was asked."""
