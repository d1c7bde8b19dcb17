"""What each quality costs on this installation, by the acoustic passes that it has finished."""

from dataclasses import dataclass
from itertools import accumulate
from math import log
from typing import NamedTuple

from bnsite.archive.models import Collection
from bnsite.jobs.models import rough_time
from bnsite.recognition.models import Timing
from transcription.recognisers.catalogue import RELATIVE_TIMES, listed_models
from transcription.recognisers.quality import Quality
from transcription.runtime.hub import split_revision
from transcription.words import Seconds

HOUR: Seconds = 3600
# Only a model's latest passes count, so that the figures follow a change of hardware.
LATEST = 20
# Less audio than this does not fill one of Whisper's chunks, and so seems slow.
SHORTEST: Seconds = 30


class _Speed(NamedTuple):
    per_hour: Seconds
    # How much audio it was measured on.
    audio: Seconds


@dataclass(frozen=True)
class Cost:
    quality: Quality
    # Blank while it is not known which of the level's models loads.
    model: str = ""
    # The time that an hour of audio takes.
    per_hour: Seconds | None = None
    # The model that was timed. Where it is another one, the time is an estimate.
    timed_model: str = ""

    def __str__(self) -> str:
        if self.per_hour is None:
            return "not measured here yet"
        time = f"{rough_time(self.per_hour)} for an hour of audio with {_short(self.model)}"
        if self.timed_model == self.model:
            return f"{time}, as measured here"
        return f"roughly {time}, estimated from {_short(self.timed_model)}"


def note_timing(model: str, audio: Seconds, seconds: Seconds) -> None:
    """Record how long a model took over some audio."""
    if audio >= SHORTEST:
        name = split_revision(model).name
        Timing.objects.create(model=name, audio=audio, seconds=seconds)
        own = Timing.objects.filter(model=name).order_by("-pk")
        own.filter(pk__in=list(own.values_list("pk", flat=True)[LATEST:])).delete()


def costs_of(collection: Collection) -> list[Cost]:
    """Return each quality's cost in a collection's language, or else its first, or English."""
    language = collection.language or next(iter(collection.chosen_models), "en")
    chosen = collection.chosen_models.get(language, {}).get("model")
    speeds = _speeds()
    return [
        _cost(
            quality,
            [chosen]
            if chosen and quality == collection.quality
            else listed_models(language, quality),
            speeds,
        )
        for quality in Quality
    ]


def _cost(quality: Quality, models: list[str], speeds: dict[str, _Speed]) -> Cost:
    if measured := next((model for model in models if model in speeds), None):
        return Cost(quality, measured, speeds[measured].per_hour, measured)
    # Only Whisper's models have known ratios, and one of them ends each list.
    model, known = models[-1], speeds.keys() & RELATIVE_TIMES.keys()
    if not known or model not in RELATIVE_TIMES:
        return Cost(quality)
    ratios = {name: RELATIVE_TIMES[model] / RELATIVE_TIMES[name] for name in sorted(known)}
    nearest = min(ratios, key=lambda name: (abs(log(ratios[name])), -speeds[name].audio))
    return Cost(quality, model, speeds[nearest].per_hour * ratios[nearest], nearest)


def _speeds() -> dict[str, _Speed]:
    passes: dict[str, list[_Speed]] = {}
    for one in Timing.objects.all():
        passes.setdefault(one.model, []).append(_Speed(HOUR * one.seconds / one.audio, one.audio))
    return {model: _median(own) for model, own in passes.items()}


def _median(passes: list[_Speed]) -> _Speed:
    """Weight each pass by its audio. A mean would count a pass that waited for a download."""
    passes, total = sorted(passes), sum(one.audio for one in passes)
    reached = accumulate(one.audio for one in passes)
    middle = next(one for one, audio in zip(passes, reached, strict=True) if audio >= total / 2)
    return middle._replace(audio=total)


def _short(model: str) -> str:
    return model.rpartition("/")[2]
