"""Find a checkpoint, and take from it what is needed to run it later without the network."""

import json
import logging
from pathlib import Path

from transcription.errors import ModelError
from transcription.runtime.libraries import quiet_transformers

log = logging.getLogger(__name__)


def prepare(model: str, folder: Path) -> None:
    kind, source = locate(model)
    if kind == "whisper":
        from transcription.recognisers.whisper.checkpoint import extract

        extract(source, folder)
    else:
        from transcription.recognisers.ctc.recogniser import FAMILIES

        FAMILIES[kind].extract(source, folder)
    (folder / "model.json").write_text(json.dumps({"model": model, "kind": kind}))


def locate(model: str) -> tuple[str, str]:
    """Return the model's kind, and the path or id that its library loads it by."""
    path = Path(model)
    if not path.exists():
        if model.endswith(".nemo") or path.is_absolute():
            raise ModelError(f"The model {model} does not exist.")
        path = _download(model)
    if path.is_file():
        if path.suffix != ".nemo":
            raise ModelError(f"The model {model} is neither a .nemo file nor a folder.")
        return "nemo", str(path)
    if checkpoints := sorted(path.glob("*.nemo")):
        return "nemo", str(checkpoints[0])
    quiet_transformers()
    config = json.loads((path / "config.json").read_text())
    return "whisper" if config.get("model_type") == "whisper" else "transformers", model


def _download(model: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    log.info("Fetching %s.", model)
    disable_progress_bars()
    try:
        return Path(snapshot_download(model, allow_patterns=["*.nemo", "config.json"]))
    except OSError as error:
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        cause = (
            f"the hub answered {response.status_code}" if response else "the hub is out of reach"
        )
        raise ModelError(f"The model {model} could not be downloaded ({cause}).") from error
