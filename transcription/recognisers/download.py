"""Find a checkpoint, and take from it what is needed to run it later without the network."""

import json
from pathlib import Path
from typing import NamedTuple

from transcription.errors import ModelError
from transcription.runtime.hub import download, is_on_hub
from transcription.runtime.libraries import quiet_transformers


class Location(NamedTuple):
    # "nemo", "whisper" or "transformers".
    kind: str
    # The path or id that its library loads it by.
    source: str


def prepare(model: str, folder: Path) -> None:
    """Fetch a model, and save in `folder` what is needed to run it offline."""
    kind, source = locate(model)
    if kind == "whisper":
        from transcription.recognisers.whisper.checkpoint import extract

        extract(source, folder)
    elif kind == "nemo":
        kind = _prepare_nemo(source, folder)
    else:
        from transcription.recognisers.ctc import transformers_family

        transformers_family.extract(source, folder)
    (folder / "model.json").write_text(json.dumps({"model": model, "kind": kind}))


def _prepare_nemo(source: str, folder: Path) -> str:
    """Return "nemo" for a CTC model or a hybrid, whose CTC head is used, or else "transducer"."""
    from transcription.recognisers import nemo_checkpoint
    from transcription.recognisers.tdt import networks
    from transcription.runtime.memory import returning_memory

    try:
        with returning_memory():
            nemo_checkpoint.extract(source, folder)
        if nemo_checkpoint.ctc_head(nemo_checkpoint.restore(source)):
            return "nemo"
        networks.extract(source, folder)
    except ModelError:
        nemo_checkpoint.restore.cache_clear()
        raise
    return "transducer"


def locate(model: str) -> Location:
    """Find a model on disk or download it, and tell which kind it is. Raises ModelError."""
    path = Path(model)
    if is_on_hub(model):
        path = download(model)
    elif not path.exists():
        raise ModelError(f"The model {model} does not exist.")
    if path.is_file():
        if path.suffix != ".nemo":
            raise ModelError(f"The model {model} is neither a .nemo file nor a folder.")
        return Location("nemo", str(path))
    if checkpoints := sorted(path.glob("*.nemo")):
        return Location("nemo", str(checkpoints[0]))
    quiet_transformers()
    config = json.loads((path / "config.json").read_text())
    return Location("whisper" if config.get("model_type") == "whisper" else "transformers", model)
