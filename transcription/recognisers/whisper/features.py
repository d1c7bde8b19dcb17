import numpy as np

from transcription.audio import RATE, Samples
from transcription.audio.spectra import WINDOW, mel_power

LENGTH = 30 * RATE


def log_mel(samples: Samples, filters: Samples) -> Samples:
    """Compute Whisper's input. Transformers does the same, but is slow to import."""
    padded = np.pad(np.pad(samples, (0, LENGTH - len(samples))), WINDOW // 2, "reflect")
    mel = mel_power(padded[:-1], np.ascontiguousarray(filters.T)).T
    logarithm = np.log10(np.maximum(mel, 1e-10))
    return (np.maximum(logarithm, logarithm.max() - 8) + 4) / 4
