"""Models on the hub: which commit of each is used, and under what licence.

A model is named by its id, or by `id@revision`. The hub is asked once what a name stands for, and
the cache remembers the answer, so all of a model's files come from one commit.
"""

import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from transcription.errors import ModelError
from transcription.runtime.cache import built_once, cache_path, is_whole

log = logging.getLogger(__name__)


class Release(NamedTuple):
    licence: str
    # The commit that was tested. Without one, the newest on the day of the first download is used.
    commit: str = ""


RELEASES = {
    "nvidia/parakeet-tdt_ctc-110m": Release("CC-BY-4.0"),
    "nvidia/parakeet-tdt-0.6b-v2": Release("CC-BY-4.0"),
    "nvidia/parakeet-tdt-0.6b-v3": Release("CC-BY-4.0"),
    "nvidia/parakeet-ctc-0.6b": Release("CC-BY-4.0"),
    "nvidia/stt_es_fastconformer_hybrid_large_pc": Release("CC-BY-4.0"),
    "nvidia/speakerverification_en_titanet_large": Release("CC-BY-4.0"),
    "openai/whisper-tiny": Release("Apache-2.0", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"),
    "openai/whisper-base": Release("Apache-2.0", "e37978b90ca9030d5170a5c07aadb050351a65bb"),
    "openai/whisper-base.en": Release("Apache-2.0", "911407f4214e0e1d82085af863093ec0b66f9cd6"),
    "openai/whisper-small.en": Release("Apache-2.0", "e8727524f962ee844a7319d92be39ac1bd25655a"),
    "openai/whisper-small": Release("Apache-2.0", "973afd24965f72e36ca33b3055d56a652f456b4d"),
    "openai/whisper-large-v3-turbo": Release("MIT", "41f01f3fe87f28c78e2fbf8b568835947dd65ed9"),
    "facebook/wav2vec2-base-960h": Release(
        "Apache-2.0", "22aad52d435eb6dbaf354bdad9b0da84ce7d6156"
    ),
    "dslim/bert-base-NER": Release("MIT", "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"),
    "sentence-transformers/all-MiniLM-L6-v2": Release(
        "Apache-2.0", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Release(
        "Apache-2.0", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}

_HUB_NAME = re.compile(r"([\w.-]+(?:/[\w.-]+)?)(?:@([\w./-]+))?")
_COMMIT = re.compile("[0-9a-f]{40}")
# Transformers fetches the rest of its models itself.
FIRST_FILES = ["*.nemo", "config.json"]
# The hub's answers that will be the same on the next try.
REFUSALS = (401, 403, 404, 410)


class ModelName(NamedTuple):
    name: str
    # Blank if none is named.
    revision: str


class RefusalError(ModelError):
    """The hub answered, and does not have the model or will not give it."""


def is_on_hub(model: str) -> bool:
    """Tell whether this is the name of a model on the hub, rather than a path."""
    is_path = model.endswith(".nemo") or model.startswith(".") or Path(model).exists()
    return bool(_HUB_NAME.fullmatch(model)) and not is_path


def split_revision(model: str) -> ModelName:
    """Return the model's id and the revision that is named after it, if any. A path has none."""
    name, _, revision = model.partition("@") if is_on_hub(model) else (model, "", "")
    return ModelName(name, revision)


def at_revision(name: str, revision: str) -> str:
    return f"{name}@{revision}" if revision else name


def licence_of(model: str) -> str:
    """Return the licence of a model that bnsite offers, and "" for any other."""
    release = RELEASES.get(split_revision(model).name)
    return release.licence if release else ""


def known_revision(model: str) -> str | None:
    """Return the commit that the name stands for, if that is known without asking the hub."""
    if not is_on_hub(model):
        return ""
    if _COMMIT.fullmatch(revision := split_revision(model).revision):
        return revision
    record = cache_path("revisions", model) / "commit.txt"
    return record.read_text() if record.exists() and is_whole(record.parent) else None


def pinned(model: str) -> str:
    """Return `id@commit` for a model on the hub, and a path as it is."""
    if known_revision(model) is None:
        built_once(
            cache_path("revisions", model),
            lambda draft: (draft / "commit.txt").write_text(_first_revision(model)),
        )
    return at_revision(split_revision(model).name, known_revision(model) or "")


def model_folder(model: str) -> Path:
    """Return where the cache keeps what is made from a model that `pinned` has named."""
    path = Path(model)
    if not path.exists():
        return cache_path("models", model)
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return cache_path("models", str(path.resolve()), stamps)


def from_pretrained(family: Any, model: str, **options: Any) -> Any:
    """Load one of Transformers' classes from a folder, or from the commit that is named."""
    name, revision = split_revision(model)
    return family.from_pretrained(name, **options, revision=revision or "main")


def download(model: str) -> Path:
    """Fetch the .nemo file or the configuration, and return its folder, named for its commit."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    name, revision = split_revision(model)
    if revision not in _downloaded_commits(name):
        log.info("Fetching %s.", name)
    try:
        return Path(snapshot_download(name, revision=revision or None, allow_patterns=FIRST_FILES))
    except OSError as error:
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        status = response.status_code if response else None
        cause = f"the hub answered {status}" if status else "the hub is out of reach"
        kind = RefusalError if status in REFUSALS else ModelError
        which = f"{name}, at revision {revision[:7]}," if revision else name
        raise kind(f"The model {which} could not be downloaded ({cause}).") from error


def _first_revision(model: str) -> str:
    if model_folder(model).exists():
        return _adopt(model)
    if model in RELEASES and (tested := RELEASES[model].commit):
        try:
            return download(at_revision(model, tested)).name
        except RefusalError as error:
            # A mirror may hold only the newest commit.
            log.warning("%s Its newest revision is tried instead.", error)
        except ModelError:
            # A machine without a network may have been given another commit by hand.
            if commit := _only_download(model):
                return commit
            raise
    return download(model).name


def _adopt(model: str) -> str:
    """Keep a model that was compiled before revisions were recorded. Return its commit, or ""."""
    if commit := _only_download(model):
        with suppress(FileExistsError):
            model_folder(at_revision(model, commit)).symlink_to(model_folder(model).name)
    return commit


def _only_download(model: str) -> str:
    """Return the commit in the hub client's own cache, or "" if it has none or several."""
    commits = _downloaded_commits(model)
    return commits[0] if len(commits) == 1 else ""


def _downloaded_commits(model: str) -> list[str]:
    from huggingface_hub import constants

    snapshots = Path(constants.HF_HUB_CACHE, f"models--{model.replace('/', '--')}", "snapshots")
    return [folder.name for folder in snapshots.glob("*")]
