"""The job that suggests a voice's name wherever else in its collection it speaks."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from django.db.models import F

from bnsite.archive.models import Collection, Recording, Speaker
from bnsite.archive.packing import unpack_vectors
from bnsite.archive.products import Build, Save
from bnsite.speakers.encoder import choose_speaker_encoder
from bnsite.speakers.naming import named_speakers

# The best name must be this far ahead of any other, in cosine.
MARGIN = 0.03
_MODEL = F("recording__audio_labels__voice_model")


def suggest_names(collection: Collection) -> Build:
    known = named_speakers(collection).annotate(model=_MODEL)
    return partial(_build, list(known))


def _build(known: list[Any], batch: list[Recording]) -> Save:
    unnamed = list(
        Speaker.objects.filter(recording__in=batch, is_confirmed=False).annotate(model=_MODEL)
    )
    suggested: dict[Speaker, str] = {}
    if known and unnamed:
        encoder = choose_speaker_encoder()
        # Only voiceprints of one model compare.
        examples, asked = ([s for s in own if s.model == encoder.name] for own in (known, unnamed))
        suggested = _best_names(asked, examples, encoder.same_elsewhere)

    def save(recordings: set[int]) -> set[int]:
        changed = [
            speaker
            for speaker in unnamed
            if speaker.recording_id in recordings and speaker.name != suggested.get(speaker, "")
        ]
        for speaker in changed:
            # Not over a name that a person has given meanwhile.
            own = Speaker.objects.filter(pk=speaker.pk, is_confirmed=False)
            own.update(name=suggested.get(speaker, ""))
        return {speaker.recording_id for speaker in changed}

    return save


def _best_names(
    asked: Sequence[Speaker], known: Sequence[Speaker], least_cosine: float
) -> dict[Speaker, str]:
    """Return the name of each voice that is clearly one of the known ones, and else a blank."""
    if not (asked and known):
        return {}
    known = sorted(known, key=lambda speaker: speaker.name)
    names, firsts = np.unique([speaker.name for speaker in known], return_index=True)
    best = np.maximum.reduceat(_voiceprints(asked) @ _voiceprints(known).T, firsts, 1)
    second = np.sort(np.pad(best, ((0, 0), (1, 0))))[:, -2]
    is_sure = best.max(1) >= np.maximum(least_cosine, second + MARGIN)
    return dict(zip(asked, np.where(is_sure, names[best.argmax(1)], "").tolist(), strict=True))


def _voiceprints(speakers: Sequence[Speaker]) -> np.ndarray:
    return unpack_vectors(speaker.voiceprint for speaker in speakers)
