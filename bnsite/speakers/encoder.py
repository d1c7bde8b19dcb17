"""The speaker model that the archive uses. Only a worker may load it."""

from hashlib import sha256

import numpy as np

from bnsite.archive.models.model_revisions import ModelRevision
from bnsite.jobs.attempt import Attempt
from transcription.audio import Samples
from transcription.diarisation.speaker_encoders import (
    SpeakerEncoder,
    load_speaker_encoder,
    speaker_encoder,
)


def choose_speaker_encoder() -> SpeakerEncoder:
    """Return this machine's speaker model, at the revision that the archive began with."""
    encoder = speaker_encoder()
    if not encoder.revision:
        return encoder
    kept, _ = ModelRevision.objects.get_or_create(
        collection=None, model=encoder.name, defaults={"revision": encoder.revision}
    )
    return encoder if kept.revision == encoder.revision else load_speaker_encoder(str(kept))


class ResumableEncoder:
    """A speaker model whose job can be interrupted without losing what has been embedded."""

    def __init__(self, plain: SpeakerEncoder, attempt: Attempt) -> None:
        self._plain, self._attempt = plain, attempt
        self.name, self.revision = plain.name, plain.revision
        self.same_here, self.same_elsewhere = plain.same_here, plain.same_elsewhere

    def __call__(self, windows: Samples) -> np.ndarray:
        inputs = self.name, self.revision, sha256(windows.tobytes()).hexdigest()
        packed = self._attempt.remembered(
            inputs, lambda: self._plain(windows).astype(np.float32).tobytes()
        )
        self._attempt.make_way()
        return np.frombuffer(packed, np.float32).reshape(len(windows), -1)
