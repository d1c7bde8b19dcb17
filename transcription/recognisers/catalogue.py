"""Which models serve which language and quality, and how a model is fetched and loaded."""

import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from transcription.errors import ModelError, loading
from transcription.recognisers.base import Recogniser
from transcription.recognisers.failures import forget_failure, note_failure, recent_failure
from transcription.recognisers.quality import Quality
from transcription.runtime import hub
from transcription.runtime.cache import built_once
from transcription.runtime.cuda import has_cuda

log = logging.getLogger(__name__)

_SMALL, _TURBO = "openai/whisper-small", "openai/whisper-large-v3-turbo"
_PARAKEET, _EUROPEAN_PARAKEET = "nvidia/parakeet-tdt-0.6b-v2", "nvidia/parakeet-tdt-0.6b-v3"
OTHER = "other"

# For each language, best first. The first that loads is used. This is the fast, default level.
MODELS = {
    "en": ["nvidia/parakeet-tdt_ctc-110m", "openai/whisper-base.en"],
    "es": ["nvidia/stt_es_fastconformer_hybrid_large_pc", _SMALL],
    # No smaller Whisper is usable.
    "et": [_EUROPEAN_PARAKEET, _TURBO],
    OTHER: [_SMALL],
}
BEST_MODELS = {
    "en": [_PARAKEET, _TURBO],
    "es": [_EUROPEAN_PARAKEET, _TURBO],
    "et": [_EUROPEAN_PARAKEET, _TURBO],
    OTHER: [_TURBO],
}
BALANCED_MODELS = BEST_MODELS | {"en": [_PARAKEET, "openai/whisper-small.en"]}
LEVELS = {Quality.FAST: MODELS, Quality.BALANCED: BALANCED_MODELS, Quality.BEST: BEST_MODELS}
# Tried first for the other languages where there is a GPU, on which it is fast too.
GPU_MODEL = _TURBO
# A collection that chose one of these keeps it. It is offered the best that loads among this many
# of today's models for the language.
FORMER_DEFAULTS = {
    ("en", "nvidia/parakeet-ctc-0.6b"): 1,
    ("en", "openai/whisper-base"): 2,
    ("et", _SMALL): 2,
}
# Processor time beside whisper-base's, for an estimate before a model has been timed.
RELATIVE_TIMES = {
    "openai/whisper-base": 1,
    "openai/whisper-base.en": 1,
    "openai/whisper-small.en": 4.5,
    _SMALL: 4.5,
    _TURBO: 16,
}
# What an evaluator may choose from. Those that are expected to be more accurate come first.
COMPARED_MODELS = [
    _PARAKEET,
    _EUROPEAN_PARAKEET,
    _TURBO,
    *(MODELS[language][0] for language in ("en", "es")),
    *(f"openai/whisper-{size}" for size in ("small.en", "small", "base.en", "base", "tiny")),
    "facebook/wav2vec2-base-960h",
]


@dataclass(frozen=True)
class Choice:
    model: str
    recogniser: Recogniser
    # One sentence for each better model that did not load.
    passed_over: tuple[str, ...] = ()
    # Its commit on the hub. A file or folder has none.
    revision: str = ""

    @property
    def pinned(self) -> str:
        """Return the name that gives this very model on any machine."""
        return hub.at_revision(self.model, self.revision)


def listed_models(language: str, quality: Quality) -> list[str]:
    """Return the models for a language and quality, best first, without looking for a GPU."""
    return LEVELS[quality].get(language, LEVELS[quality][OTHER])


def models_for(language: str, quality: Quality = Quality.FAST) -> list[str]:
    """Return the models for a language and quality on this machine, best first."""
    on_gpu = [GPU_MODEL] if language not in LEVELS[quality] and has_cuda() else []
    return list(dict.fromkeys(on_gpu + listed_models(language, quality)))


def better_models(language: str, model: str, quality: Quality = Quality.FAST) -> list[str]:
    """Return the models that this machine would have chosen before this one, best first."""
    models = models_for(language, quality)
    rank = models.index(model) if model in models else FORMER_DEFAULTS.get((language, model), 0)
    return models[:rank]


def most_accurate_first(models: Iterable[str]) -> list[str]:
    """Sort models as they are expected to do. One that is not in the catalogue comes first."""
    ranks = {model: rank for rank, model in enumerate(COMPARED_MODELS)}
    return sorted(models, key=lambda model: ranks.get(hub.split_revision(model).name, -1))


def choose_recogniser(
    language: str, model: str | None = None, quality: Quality = Quality.FAST
) -> Choice:
    """Load the named model, which is never replaced, or else the quality's best that loads."""
    if model:
        return _choice(model)
    *preferred, last = models_for(language, quality)
    reasons: list[str] = []
    for name in preferred:
        if _is_cached(name) or not (failure := recent_failure(name)):
            try:
                return _choice(name, reasons)
            except ModelError as error:
                failure = note_failure(name, error)
        reasons.append(failure.reason)
        log.warning("Passed over: %s %s", failure.reason, failure.outlook())
    try:
        return _choice(last, reasons)
    except ModelError:
        # Nothing loads, so the fault is likelier the network's than any model's.
        for name in preferred:
            forget_failure(name)
        raise


def load_recogniser(model: str) -> Recogniser:
    """Load a hub id with or without `@revision`, a .nemo file or a Transformers folder."""
    with loading(model):
        source = hub.pinned(model)
        return _load(source, hub.model_folder(source))


def model_version(model: str) -> str:
    """Return a key that changes with the model's revision, or when a model on disk is replaced."""
    with loading(model):
        return hub.model_folder(hub.pinned(model)).name


def _choice(model: str, passed_over: Sequence[str] = ()) -> Choice:
    recogniser = load_recogniser(model)
    name, revision = hub.split_revision(hub.pinned(model))
    return Choice(name, recogniser, tuple(passed_over), revision)


# A job may use its own model, the language detector and one for a foreign clip.
@lru_cache(maxsize=3)
def _load(model: str, folder: Path) -> Recogniser:
    from transcription.recognisers.download import locate, prepare

    built_once(folder, lambda draft: prepare(model, draft))
    kind = json.loads((folder / "model.json").read_text())["kind"]
    if kind == "whisper":
        from transcription.recognisers.whisper.recogniser import WhisperRecogniser

        return WhisperRecogniser(model, folder)
    if kind == "transducer":
        from transcription.recognisers.tdt.recogniser import TdtRecogniser

        return TdtRecogniser(lambda: locate(model).source, folder)
    from transcription.recognisers.ctc.recogniser import CtcRecogniser

    return CtcRecogniser(lambda: locate(model).source, folder)


def _is_cached(model: str) -> bool:
    return hub.model_folder(hub.at_revision(model, hub.known_revision(model) or "")).exists()
