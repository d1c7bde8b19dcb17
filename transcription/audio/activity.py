"""When each channel speaks, and from that, which channels can be mixed."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from transcription.audio import Samples
from transcription.audio.channels import Channel
from transcription.audio.chunks import lasting_speech
from transcription.audio.decoding import BLOCK
from transcription.audio.levels import FRAME_SECONDS, SILENCE, voice_levels
from transcription.audio.vad import FRAME, detect_speech

Marks = NDArray[np.bool_]
# In frames: a block; the least speech that counts; how far a copy may lag; a syllable or two.
FRAMES = round(BLOCK / FRAME_SECONDS)
SOME_SPEECH, MOST_LAG, MOMENT = 30, 12, 15
# A channel with less speech than this, a word or so, has none.
LEAST_SPEECH = 10
# Correlations: of the samples of a copy, and of the levels of two channels that say the same.
COPY, SAME_WORDS = 0.95, 0.6
# In dB. Speech this far below another channel's has only leaked from it, and a channel with no
# speech is mixed in if it stays this far below the speech.
LEAKAGE, BACKGROUND = 12, 10
# What seems speech this far below the loudest is a codec's noise, which rises and falls with it.
GHOST = 55
# Two channels say different things if they do so at once for this share of the time that the less
# talkative one speaks. People in a debate overlap far less.
CONFLICT = 0.45


@dataclass(frozen=True)
class Activity:
    """For each frame of a channel: its level in dB, and whether it holds speech."""

    levels: Samples
    speech: Marks

    @cached_property
    def speech_level(self) -> float:
        return float(np.percentile(self.levels[self.speech], 90))

    @cached_property
    def prominence(self) -> Samples:
        """Return how near each moment comes to the channel's usual level of speech."""
        around = sliding_window_view(np.pad(self.levels, MOMENT // 2, "edge"), MOMENT)
        return np.asarray(around.max(1) - self.speech_level)


class Meter:
    """Takes a recording's channels a block at a time. Those that are left out are silent."""

    def __init__(self) -> None:
        self._blocks: dict[Channel, dict[int, Activity]] = defaultdict(dict)
        self._count = 0

    def add(self, block: Mapping[Channel, Samples]) -> None:
        """Measure the level and the speech of each channel in the next block."""
        distinct: list[tuple[Samples, Marks]] = []
        for channel, samples in block.items():
            samples = np.pad(samples, (0, -len(samples) % (FRAMES * FRAME)))
            speech = next((marks for other, marks in distinct if is_copy(samples, other)), None)
            if speech is None:
                speech = lasting_speech(
                    np.concatenate([f.speech for f in detect_speech([samples])])
                )
                distinct.append((samples, speech))
            levels = voice_levels(samples.reshape(FRAMES, -1))
            self._blocks[channel][self._count] = Activity(levels, speech)
        self._count += 1

    def finish(self) -> dict[Channel, Activity]:
        """Return each channel's activity over all the blocks that had any sound."""
        silent = Activity(np.full(FRAMES, SILENCE, np.float32), np.zeros(FRAMES, bool))
        numbers = sorted({number for own in self._blocks.values() for number in own})
        return {
            channel: Activity(
                np.concatenate([own.get(n, silent).levels for n in numbers]),
                np.concatenate([own.get(n, silent).speech for n in numbers]),
            )
            for channel, own in self._blocks.items()
        }


def group_channels(
    activities: Mapping[Channel, Activity], apart: Collection[int] = ()
) -> list[list[Channel]]:
    """Sort channels into audio services. The earliest channel that speaks much leads the first.

    Channels are mixed if they take turns. The tracks in `apart` are never mixed with others.
    """
    speaking = [channel for channel, own in activities.items() if own.speech.sum() >= LEAST_SPEECH]
    loudest = max((activities[channel].speech_level for channel in speaking), default=0)
    speaking = [
        channel for channel in speaking if activities[channel].speech_level > loudest - GHOST
    ]
    groups: list[list[Channel]] = []
    for channel in speaking:
        for group in groups:
            if channel.track != group[0].track and (
                channel.track in apart or group[0].track in apart
            ):
                continue
            relations = {
                other: _relation(activities[channel], activities[other]) for other in group
            }
            # A second copy would only echo, but a track's own channels are in step.
            others = {how for other, how in relations.items() if other.track != channel.track}
            if "conflict" not in relations.values() and "copy with more" not in others:
                level = max(activities[other].speech_level for other in group)
                if "copy" not in others or activities[channel].speech_level > level + LEAKAGE:
                    group.append(channel)
                break
        else:
            groups.append([channel])

    def amount(group: list[Channel]) -> int:
        return int(np.any([activities[channel].speech for channel in group], 0).sum())

    most = max((amount(group) for group in groups if group[0].track not in apart), default=0)
    groups.sort(key=lambda group: amount(group) < most / 4)
    quiet = [channel for channel in activities if channel not in speaking]
    return [group + [c for c in quiet if _is_background(c, group, activities)] for group in groups]


def take_turns(channels: Sequence[Activity]) -> bool:
    """Tell whether some of these channels of one service are microphones, and not one sound."""
    speaking = [own for own in channels if own.speech.sum() >= LEAST_SPEECH]
    return any(_relation(one, other) == "turns" for one, other in combinations(speaking, 2))


def is_copy(samples: Samples, other: Samples) -> bool:
    """Tell whether two signals are the same sound, at any level and in either phase."""
    pairs = ((samples, other), (samples, samples), (other, other))
    shared, *powers = (float(np.einsum("t,t->", *pair)) for pair in pairs)
    return shared**2 > COPY**2 * powers[0] * powers[1]


def _relation(one: Activity, other: Activity) -> str:
    """Return "conflict", "turns", "copy" or, as for a mix with description, "copy with more"."""
    lead = one.prominence - other.prominence
    first = one.speech & ~(other.speech & (lead < -LEAKAGE))
    second = other.speech & ~(one.speech & (lead > LEAKAGE))
    both = (first & second).reshape(-1, FRAMES)
    same = sum(
        int(own.sum())
        for n, own in enumerate(both)
        if own.sum() < SOME_SPEECH or _rise_together(one, other, n * FRAMES + np.flatnonzero(own))
    )
    different = int(both.sum()) - same
    alone = [a & ~_widened(b) for a, b in ((first, second), (second, first))]
    counts = [int(marks.sum()) for marks in alone]
    # A short clash counts too, if little is lost by leaving the channel out.
    is_much = different > min(same / 10, 60 / FRAME_SECONDS)
    is_telling = is_much or different > max(4 * SOME_SPEECH, counts[0])
    if is_telling and different > CONFLICT * (different + min(counts)):
        return "conflict"
    if same < min(first.sum(), second.sum()) * 0.8:
        return "turns"
    # Not where the detector merely wavers over the same sound.
    return "copy with more" if (alone[0] & (lead > LEAKAGE / 2)).sum() > SOME_SPEECH else "copy"


def _rise_together(one: Activity, other: Activity, frames: NDArray[np.int64]) -> bool:
    lagged = np.clip(frames + np.arange(-MOST_LAG, MOST_LAG + 1)[:, None], 0, len(one.levels) - 1)
    rows = np.vstack([one.levels[frames], other.levels[lagged]])
    rows = np.maximum(rows, rows.max(1, keepdims=True) - 30)
    rows -= rows.mean(1, keepdims=True)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6
    return bool(np.einsum("lt,t->l", rows[1:], rows[0]).max() > SAME_WORDS)


def _widened(marks: Marks) -> Marks:
    return np.convolve(marks, np.ones(2 * MOST_LAG + 1), "same") > 0


def _is_background(
    channel: Channel, group: list[Channel], activities: Mapping[Channel, Activity]
) -> bool:
    """Music beside the speech stays in. Tone or timecode that would drown it does not."""
    voices = [activities[other] for other in group if other.track == channel.track]
    return bool(voices) and all(
        np.median(activities[channel].levels[voice.speech]) < voice.speech_level - BACKGROUND
        for voice in voices
    )
