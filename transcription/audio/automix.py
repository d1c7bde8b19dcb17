"""Mix several microphones: up for whoever speaks, and down for the rest."""

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d

from transcription.audio import RATE, Samples
from transcription.audio.chunks import lasting_speech
from transcription.audio.vad import FRAME, detect_speech

# In frames: a channel stays open this long around its speech, and a fader moves this slowly.
HOLD, FADE = 21, 3
# Hiss or music on an idle channel must not bury a quiet voice on another.
DUCKED = 0.1


def automixed(channels: Samples, rate: int) -> Samples:
    """Raise the microphone that speaks and lower the others, so that they can be added.

    `channels` is one block of shape [channels, samples], and `rate` is a multiple of RATE.
    """
    step = rate // RATE
    size, count = FRAME * step, -(-channels.shape[1] // (FRAME * step))
    frames = np.pad(channels, ((0, 0), (0, count * size - channels.shape[1]))).reshape(
        -1, count, size
    )
    speaks, gains = np.zeros(frames.shape[:2], bool), np.ones(frames.shape[:2], np.float32)
    for n in np.flatnonzero(channels.any(1)):
        detected = list(detect_speech([frames[n].reshape(-1, step).mean(1)]))
        speaks[n] = lasting_speech(np.concatenate([part.speech for part in detected]))
        gains[n] = np.concatenate([part.gains for part in detected])
    speaks = maximum_filter1d(speaks, HOLD)
    # Only the nearest microphone is raised, since the others have just its leakage.
    loudness = maximum_filter1d(np.abs(frames).max(2), HOLD) * speaks
    weights = np.where(speaks & (loudness == loudness.max(0)), gains, 1)
    weights[~speaks & speaks.any(0)] = DUCKED
    # A fader falls before a loud sound begins, not as it does.
    smooth = uniform_filter1d(minimum_filter1d(weights, FADE + 2), FADE)
    middles, places = (np.arange(count) + 0.5) * size, np.arange(channels.shape[1])
    return channels * np.array([np.interp(places, middles, own) for own in smooth], np.float32)
