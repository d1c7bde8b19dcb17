"""Models that turn a moment of speech into a unit vector, which is near others of that voice."""

import io
import logging
import os
import zipfile
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from transcription.audio import RATE, Samples
from transcription.audio.spectra import WINDOW, mel_power
from transcription.errors import ModelError, loading
from transcription.recognisers.failures import note_failure, recent_failure
from transcription.runtime.cache import built_once, cache_path
from transcription.runtime.cuda import has_cuda
from transcription.runtime.hub import pinned, split_revision
from transcription.runtime.network import Blueprint, Blueprints, check_finite, load_networks

log = logging.getLogger(__name__)

RESEMBLYZER, TITANET = "resemblyzer", "nvidia/speakerverification_en_titanet_large"
# The package needs a compiler, so only its weights are taken, from its makers' own wheel.
WHEEL = (
    "https://files.pythonhosted.org/packages/d9/b5/"
    "d897d5de5b2123a1ad5d32e8e007d83f76582f5c32c60992577263bd7c7e/"
    "Resemblyzer-0.1.4-py3-none-any.whl"
)
WHEEL_SHA256 = "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f"


class SpeakerEncoder(Protocol):
    name: str
    # Its commit on the hub, if it came from there.
    revision: str
    # The cosine at which two means of many windows are one voice: in a recording, and between two.
    same_here: float
    same_elsewhere: float

    def __call__(self, windows: Samples) -> np.ndarray:
        """Embed each row of samples as a unit vector."""


def speaker_encoder() -> SpeakerEncoder:
    """Load the model that BNSITE_SPEAKER_MODEL names, or else the best for this machine.

    TitaNet is used only with a GPU: on a processor it takes longer than recognition.
    """
    if named := os.environ.get("BNSITE_SPEAKER_MODEL"):
        return load_speaker_encoder(named)
    if has_cuda() and not recent_failure(TITANET):
        try:
            return load_speaker_encoder(TITANET)
        except ModelError as error:
            log.warning("Passed over: %s %s", error, note_failure(TITANET, error).outlook())
    return load_speaker_encoder(RESEMBLYZER)


@cache
def load_speaker_encoder(name: str) -> SpeakerEncoder:
    with loading(name):
        return Resemblyzer() if name == RESEMBLYZER else NemoSpeakerModel(name)


class Resemblyzer:
    """A small LSTM over linear mel spectra, trained with the GE2E loss."""

    # At 0.88 alike voices on a telephone merge, and at 0.96 one voice starts to split.
    name, same_here, same_elsewhere = RESEMBLYZER, 0.92, 0.88
    # The wheel's checksum fixes its weights.
    revision = ""
    BANDS = 40
    # What it was trained at: -30 dB.
    LEVEL = 0.0316

    def __init__(self) -> None:
        self._folder = built_once(cache_path("models", self.name, WHEEL_SHA256), self._fetch)
        self._filters = np.load(self._folder / "filters.npy")
        (self._network,) = load_networks(self._folder, ["encoder"], self._blueprints)

    def __call__(self, windows: Samples) -> np.ndarray:
        (vectors,), _ = self._network([self._spectra(windows)])
        return _unit(vectors)

    def _spectra(self, windows: Samples) -> Samples:
        gains = self.LEVEL**2 / (np.square(windows).mean(1) + 1e-10)
        return np.asarray(mel_power(windows, self._filters) * gains[:, None, None], np.float32)

    def _fetch(self, folder: Path) -> None:
        import pooch
        from librosa.filters import mel

        log.info("Fetching %s.", self.name)
        pooch.get_logger().setLevel(logging.WARNING)
        wheel = Path(pooch.retrieve(WHEEL, WHEEL_SHA256, path=folder))
        with zipfile.ZipFile(io.BytesIO(wheel.read_bytes())) as archive:
            (folder / "weights.pt").write_bytes(archive.read("resemblyzer/pretrained.pt"))
        wheel.unlink()
        np.save(folder / "filters.npy", mel(sr=RATE, n_fft=WINDOW, n_mels=self.BANDS))

    def _blueprints(self) -> Blueprints:
        import torch

        from transcription.audio.mixing import read_audio

        class Encoder(torch.nn.Module):
            def __init__(self) -> None:
                super().__init__()
                self.lstm = torch.nn.LSTM(Resemblyzer.BANDS, 256, 3, batch_first=True)
                self.linear = torch.nn.Linear(256, 256)

            def forward(self, spectra: torch.Tensor) -> tuple[torch.Tensor]:
                return (self.linear(self.lstm(spectra)[0][:, -1]).relu(),)

        module = Encoder().eval()
        saved = torch.load(self._folder / "weights.pt", "cpu", weights_only=True)["model_state"]
        module.load_state_dict({name: saved[name] for name in module.state_dict()})
        speech = next(read_audio(Path(__file__).parents[1] / "recognisers/sample.opus"))
        example = torch.tensor(self._spectra(speech[: 2 * RATE].reshape(2, -1)))
        return {"encoder": Blueprint(module, [example], [(-1, -1, self.BANDS)], 1, 1)}


class NemoSpeakerModel:
    """TitaNet, or any of NeMo's speaker models, from the hub or a .nemo file."""

    # NeMo's own verification takes two voices for one at 0.4. Neither has been measured here.
    same_here, same_elsewhere = 0.5, 0.6

    def __init__(self, name: str) -> None:
        from transcription.recognisers.download import locate
        from transcription.runtime.libraries import quiet_nemo

        source = pinned(name)
        self.name, self.revision = split_revision(source)
        self._device = "cuda" if has_cuda() else "cpu"
        family = quiet_nemo().models.EncDecSpeakerLabelModel
        self._model: Any = family.restore_from(
            locate(source).source, map_location=self._device
        ).eval()

    def __call__(self, windows: Samples) -> np.ndarray:
        import torch

        signal = torch.tensor(windows, device=self._device)
        lengths = torch.full(signal.shape[:1], signal.shape[1], device=self._device)
        with torch.no_grad():
            _, vectors = self._model.forward(input_signal=signal, input_signal_length=lengths)
        return _unit(vectors.float().cpu().numpy())


def _unit(vectors: np.ndarray) -> np.ndarray:
    check_finite(vectors)
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
