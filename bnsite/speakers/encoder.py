"""Which speaker model the archive uses. Only a worker may load it."""

from bnsite.archive.models.model_revisions import ModelRevision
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
