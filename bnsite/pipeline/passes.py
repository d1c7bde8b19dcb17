"""Acoustic passes, kept within a disk budget. The one that was used longest ago goes first."""

import tempfile
from collections.abc import Iterator

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from bnsite.archive.models import Recording
from bnsite.pipeline.models import KeptPass
from bnsite.storage import Stored
from transcription.hearing import Hearing
from transcription.kept import keeping, read_kept
from transcription.recognisers.catalogue import model_version
from transcription.transcriber import Transcriber


def acoustic_pass(
    recording: Recording, model: str, transcriber: Transcriber
) -> Iterator[list[Hearing]]:
    key = f"{model_version(model)} {transcriber.knowledge.language.code}"
    kept = KeptPass.objects.filter(recording=recording, key=key).first()
    if kept and kept.file.storage.exists(kept.file.name):
        kept.used = timezone.now()
        kept.save(update_fields=["used"])
        with kept.file.open("rb") as file:
            yield from read_kept(file, transcriber.recogniser)
        return
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        yield from keeping(transcriber.hear(Stored(recording.original)), scratch)
        with transaction.atomic():
            # The recording may have been removed meanwhile, and its file must not outlive it.
            if Recording.objects.filter(pk=recording.pk).exists():
                KeptPass.objects.filter(recording=recording).delete()
                size, stored = scratch.tell(), File(scratch, "pass.zip")
                KeptPass.objects.create(recording=recording, key=key, file=stored, size=size)
    _keep_to_budget()


def _keep_to_budget() -> None:
    total = KeptPass.objects.aggregate(total=Sum("size"))["total"] or 0
    while total > settings.KEPT_PASSES_BUDGET and (
        old := KeptPass.objects.order_by("used").first()
    ):
        total -= old.size
        old.delete()
