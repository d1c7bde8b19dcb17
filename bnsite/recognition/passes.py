"""Acoustic passes, kept a batch at a time: for rescoring, and so that a job can resume."""

import io
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import IntegrityError, transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from bnsite.archive.models import Recording
from bnsite.core.digests import digest_of
from bnsite.core.storage import Stored
from bnsite.recognition.costs import note_timing
from bnsite.recognition.models import KeptPass
from transcription.recognisers.catalogue import model_version
from transcription.recognisers.output import AcousticOutput, FixedOutput
from transcription.recognisers.saved_pass import DamagedPassError, read_pass, write_pass
from transcription.sounds.analyser import AudioAnalyser
from transcription.transcriber import Transcriber
from transcription.words import Seconds, Stretch

log = logging.getLogger(__name__)

# Raise when the same model would hear a recording differently.
VERSION = 3


def acoustic_pass(
    recording: Recording,
    model: str,
    transcriber: Transcriber,
    on_kept: Callable[[], None] = lambda: None,
    analyser: AudioAnalyser | None = None,
    excerpt: Stretch | None = None,
) -> Iterator[list[AcousticOutput]]:
    """Yield the batches that are kept, and then run the model on the rest, keeping each.

    An `excerpt` has a pass of its own, on a clock that starts at zero.
    """
    key = pass_key(recording, model, transcriber.knowledge.language.code, excerpt)
    sound = recording.sound
    if excerpt:
        sound = replace(sound, start=excerpt.start, end=excerpt.end)
    own = KeptPass.objects.filter(recording=recording, key=key)
    own.update(used=timezone.now())
    number, reached = 0, 0.0
    for part in own.order_by("part"):
        batch = _read(part, transcriber) if part.part == number else []
        if not batch:
            break
        # A model that did not load for a foreign stretch may do so now.
        if any(isinstance(output, FixedOutput) and output.fault for output in batch):
            break
        reached = batch[-1].timeline.end
        yield batch
        if part.is_last:
            return
        number += 1
    own.filter(part__gte=number).delete()

    began = time.perf_counter()
    for batch in transcriber.acoustic_pass(sound, after=reached, analyser=analyser):
        _keep(
            KeptPass(
                recording=recording, key=key, part=number, seconds=time.perf_counter() - began
            ),
            batch,
        )
        number += 1
        on_kept()
        yield batch
        began = time.perf_counter()
    own.filter(part=number - 1).update(is_last=True)
    seconds = None if excerpt else seconds_taken(recording, model, transcriber)
    if recording.duration and seconds:
        note_timing(model, recording.duration, seconds)
    _keep_to_budget()


def seconds_taken(recording: Recording, model: str, transcriber: Transcriber) -> Seconds | None:
    key = pass_key(recording, model, transcriber.knowledge.language.code)
    parts = KeptPass.objects.filter(recording=recording, key=key)
    seconds = list(parts.values_list("seconds", flat=True))
    return sum(filter(None, seconds)) if seconds and all(seconds) else None


def pass_key(
    recording: Recording, model: str, language: str, excerpt: Stretch | None = None
) -> str:
    """Return a digest of all that an acoustic pass depends on."""
    inputs = VERSION, model_version(model), language, recording.track
    return digest_of((*inputs, excerpt.start, excerpt.end) if excerpt else inputs)


def _read(part: KeptPass, transcriber: Transcriber) -> list[AcousticOutput]:
    """Return a part's outputs, or none if its file is lost or damaged."""
    if not part.file.storage.exists(str(part.file)):
        return []
    with Stored(part.file).open("rb") as file:
        content = io.BytesIO(file.read())
    try:
        return list(chain.from_iterable(read_pass(content, transcriber.recogniser)))
    except DamagedPassError:
        log.warning("A kept pass of %s is damaged, so the model is run again.", part)
        return []


def _keep(part: KeptPass, batch: list[AcousticOutput]) -> None:
    list(write_pass([batch], content := io.BytesIO()))
    part.size = content.tell()
    part.file.save("pass.zip", ContentFile(content.getvalue()), save=False)
    try:
        with transaction.atomic():
            part.save()
    except IntegrityError:  # The recording has gone, or another worker has kept this part.
        part.file.delete(save=False)


def _keep_to_budget() -> None:
    """Delete passes until they fit the budget. The one that was used longest ago goes first."""

    def size(parts: QuerySet[KeptPass]) -> int:
        return parts.aggregate(total=Sum("size"))["total"] or 0

    total = size(KeptPass.objects.all())
    while total > settings.KEPT_PASSES_BUDGET and (
        old := KeptPass.objects.order_by("used").first()
    ):
        whole = KeptPass.objects.filter(recording=old.recording_id, key=old.key)
        total -= size(whole)
        whole.delete()
