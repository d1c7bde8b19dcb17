"""The job that suggests names: from what is said, and from voices that people have named."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from django.db.models import F
from rapidfuzz import fuzz, process

from bnsite.archive.edits.attribution import speaker_numbers
from bnsite.archive.models import Collection, Derivation, Recording, Speaker
from bnsite.archive.packing import unpack_vectors
from bnsite.archive.products import Build, Save
from bnsite.jobs.models import Job
from bnsite.speakers.encoder import choose_speaker_encoder
from bnsite.speakers.naming import named_speakers
from transcription.diarisation.introductions import Introduction, introductions, is_same_name
from transcription.languages import get_language

# The best name must be this far ahead of any other, in cosine.
MARGIN = 0.03
# Out of 100. A name that is said takes the spelling of one in use that is this like it.
SAME_SPELLING = 90
_MODEL = F("recording__audio_labels__voice_model")


def suggest_names(collection: Collection) -> Build:
    known = named_speakers(collection).annotate(model=_MODEL)
    return partial(_build, list(known))


def _build(known: list[Any], batch: list[Recording]) -> Save:
    speakers = list(Speaker.objects.filter(recording__in=batch).annotate(model=_MODEL))
    unnamed = [speaker for speaker in speakers if not speaker.is_confirmed]
    by_voice: dict[Speaker, str] = {}
    if known and unnamed:
        encoder = choose_speaker_encoder()
        # Only voiceprints of one model compare.
        examples, asked = ([s for s in own if s.model == encoder.name] for own in (known, unnamed))
        by_voice = _best_names(asked, examples, encoder.same_elsewhere)
    said, in_use = _introductions(batch, speakers), sorted({speaker.name for speaker in known})
    names = {one: _suggestion(by_voice.get(one, ""), said[one], in_use) for one in unnamed}

    def save(recordings: set[int]) -> set[int]:
        changed = set()
        for speaker in (one for one in speakers if one.recording_id in recordings):
            own, introduction = Speaker.objects.filter(pk=speaker.pk), said[speaker]
            if speaker.introduction != (fields := introduction and introduction._asdict()):
                own.update(introduction=fields)
            if speaker.name != names.get(speaker, speaker.name):
                # Not over a name that a person has given meanwhile.
                own.filter(is_confirmed=False).update(name=names[speaker])
                changed.add(speaker.recording_id)
        return changed

    return save


def _introductions(
    batch: list[Recording], speakers: Sequence[Speaker]
) -> dict[Speaker, Introduction | None]:
    """Read only the recordings that have changed: naming one voice brings them all here."""
    built = Derivation.objects.filter(kind=Job.Kind.VOICES, recording__in=batch)
    revisions = dict(built.values_list("recording", "revision"))
    read = {one.pk: _read(one.pk) for one in batch if revisions.get(one.pk) != one.revision}
    return {
        one: read[one.recording_id].get(one.number)
        if one.recording_id in read
        else one.introduction and Introduction(**one.introduction)
        for one in speakers
    }


def _read(pk: int) -> dict[int, Introduction]:
    # A copy, since the batch's own would keep its words.
    if not (recording := Recording.objects.filter(pk=pk).first()):
        return {}
    words, language = recording.words, get_language(recording.language)
    numbers = speaker_numbers(words, recording.turns, recording.corrected.additions, language)
    return introductions(words, numbers, language)


def _suggestion(by_voice: str, said: Introduction | None, in_use: list[str]) -> str:
    """A known voice outweighs a hand-over, but not a speaker who says that they are another."""
    if not said or (by_voice and (not said.is_own or is_same_name(said.name, by_voice))):
        return by_voice
    spelt = process.extractOne(said.name, in_use, scorer=fuzz.ratio, score_cutoff=SAME_SPELLING)
    return spelt[0] if spelt else said.name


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
