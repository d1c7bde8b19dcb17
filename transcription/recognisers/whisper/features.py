import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from transcription.audio import RATE, Samples

WINDOW = 400
HOP = 160
LENGTH = 30 * RATE
_HANN = np.hanning(WINDOW + 1)[:-1].astype(np.float32)


def log_mel(samples: Samples, filters: Samples) -> Samples:
    """Whisper's input. Transformers has the same, but importing it takes longer than a bulletin."""
    padded = np.pad(np.pad(samples, (0, LENGTH - len(samples))), WINDOW // 2, "reflect")
    spectrum = rfft(sliding_window_view(padded, WINDOW)[:-1:HOP] * _HANN)
    power = np.abs(spectrum) ** 2
    # Not `@`: a threaded BLAS would go on spinning beside the encoder.
    mel = np.einsum("tf,mf->mt", power, np.ascontiguousarray(filters.T))
    logarithm = np.log10(np.maximum(mel, 1e-10))
    return (np.maximum(logarithm, logarithm.max() - 8) + 4) / 4
