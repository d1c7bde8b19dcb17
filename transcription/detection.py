"""Tell a recording's language from its first speech."""

from itertools import islice

from transcription.audio import Source
from transcription.recognisers.catalogue import load_recogniser
from transcription.recognisers.whisper.recogniser import WhisperRecogniser
from transcription.transcriber import chunks_of

DETECTOR = "openai/whisper-base"
SURE = 0.95
MOST_CHUNKS = 4
WITHOUT_SPEECH = "en"


def detect_language(path: Source, model: str | None = None) -> str:
    """A Whisper `model` listens for itself; any other leaves it to DETECTOR."""
    listener = load_recogniser(model or DETECTOR)
    if not isinstance(listener, WhisperRecogniser):
        return detect_language(path)
    if not listener.checkpoint.languages:
        return "en"
    totals: dict[str, float] = {}
    for chunk in islice(chunks_of(path, listener.longest_chunk), MOST_CHUNKS):
        for code, score in listener.language_scores([chunk]).items():
            totals[code] = totals.get(code, 0) + score
        if max(totals.values()) > SURE * sum(totals.values()):
            break
    return max(totals, key=totals.__getitem__, default=WITHOUT_SPEECH)
