"""Which models serve which language, and how a model is fetched and loaded."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from transcription.errors import ModelError, loading
from transcription.recognisers.base import Recogniser
from transcription.recognisers.failures import forget_failure, note_failure, recent_failure
from transcription.runtime import hub
from transcription.runtime.cache import built_once
from transcription.runtime.cuda import has_cuda

log = logging.getLogger(__name__)

# Best first. The first that loads is used.
MODELS = {
    "en": ["nvidia/parakeet-tdt_ctc-110m", "openai/whisper-base"],
    "es": ["nvidia/stt_es_fastconformer_hybrid_large_pc", "openai/whisper-small"],
}
OTHER_LANGUAGES = ["openai/whisper-small"]
# Tried before those where there is a GPU.
GPU_MODELS: dict[str, list[str]] = {"en": [], "es": []}
GPU_OTHER_LANGUAGES = ["openai/whisper-large-v3-turbo"]
# A collection that chose one of these keeps it, and is offered today's first choice.
FORMER_DEFAULTS = {"nvidia/parakeet-ctc-0.6b"}
# What an evaluator may choose from.
COMPARED_MODELS = [
    *(f"openai/whisper-{size}" for size in ("tiny", "base", "small")),
    "facebook/wav2vec2-base-960h",
    *(models[0] for models in MODELS.values()),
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


def models_for(language: str) -> list[str]:
    """Return the default models for a language on this machine, best first."""
    on_gpu = GPU_MODELS.get(language, GPU_OTHER_LANGUAGES) if has_cuda() else []
    return on_gpu + MODELS.get(language, OTHER_LANGUAGES)


def better_models(language: str, model: str) -> list[str]:
    """Return the models that this machine would have chosen before this one, best first."""
    models = models_for(language)
    if model in FORMER_DEFAULTS:
        return models[:1]
    return models[: models.index(model)] if model in models else []


def choose_recogniser(language: str, model: str | None = None) -> Choice:
    """Load the named model, which is never replaced, or the language's best that loads."""
    if model:
        return _choice(model)
    *preferred, last = models_for(language)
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
    if json.loads((folder / "model.json").read_text())["kind"] == "whisper":
        from transcription.recognisers.whisper.recogniser import WhisperRecogniser

        return WhisperRecogniser(model, folder)
    from transcription.recognisers.ctc.recogniser import CtcRecogniser

    return CtcRecogniser(lambda: locate(model).source, folder)


def _is_cached(model: str) -> bool:
    return hub.model_folder(hub.at_revision(model, hub.known_revision(model) or "")).exists()
