"""Mel spectra, as Whisper and the speaker encoder take them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from transcription.audio import Samples

WINDOW, HOP = 400, 160
_HANN = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
_BANDS_AT_ONCE = 8


def mel_power(samples: Samples, filters: Samples) -> Samples:
    """Compute mel power spectra: (..., samples) and (bands, bins) give (..., frames, bands)."""
    spectra = rfft(sliding_window_view(samples, WINDOW, -1)[..., ::HOP, :] * _HANN)
    power = spectra.real**2 + spectra.imag**2
    # A few neighbouring filters cover few bins. So small a product also starts no BLAS threads,
    # which would go on spinning beside the network.
    parts = []
    for some in np.array_split(filters, len(filters) // _BANDS_AT_ONCE):
        first, *_, last = np.flatnonzero(some.any(0))
        parts.append(
            np.einsum("...f,mf->...m", power[..., first : last + 1], some[:, first : last + 1])
        )
    return np.concatenate(parts, -1)
