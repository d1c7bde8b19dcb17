import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from transcription.audio import RATE, Samples

WINDOW = 400
HOP = 160
LENGTH = 30 * RATE
_HANN = np.hanning(WINDOW + 1)[:-1].astype(np.float32)


def log_mel(samples: Samples, filters: Samples) -> Samples:
    """Whisper's input. Transformers has the same, but importing it takes longer than a bulletin."""
    padded = np.pad(np.pad(samples, (0, LENGTH - len(samples))), WINDOW // 2, "reflect")
    spectrum = np.fft.rfft(sliding_window_view(padded, WINDOW)[:-1:HOP] * _HANN)
    power = spectrum.real**2 + spectrum.imag**2
    # A threaded BLAS would spin beside the encoder, so this small product stays on one core.
    bands = [np.flatnonzero(band) for band in filters.T]
    mel = np.array([(power[:, bins] * filters[bins, n]).sum(1) for n, bins in enumerate(bands)])
    logarithm = np.log10(np.maximum(mel, 1e-10))
    return (np.maximum(logarithm, logarithm.max() - 8) + 4) / 4
