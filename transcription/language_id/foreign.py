"""Stretches in another language than the recording's: find them, and transcribe them in it."""

import logging
from bisect import bisect
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from transcription.audio.chunks import SPEECH, Chunk, divided, joined
from transcription.audio.gaps import LONGEST_GAP
from transcription.audio.levels import FRAME_SECONDS
from transcription.errors import ModelError
from transcription.language_id.detection import (
    DETECTOR,
    language_probabilities,
    multilingual,
    name_language,
)
from transcription.language_id.screening import identify_doubtful_phrases, likeliest_languages
from transcription.languages import get_language
from transcription.languages.names import CODES
from transcription.languages.relatives import merge_relatives
from transcription.recognisers.acoustic_model import AcousticModel, ChunkOutput, mean_confidence
from transcription.recognisers.base import Recogniser
from transcription.recognisers.catalogue import choose_recogniser, load_recogniser
from transcription.recognisers.output import AcousticOutput, FixedOutput, words_of
from transcription.recognisers.retries import with_retries
from transcription.recognisers.whisper.recogniser import WhisperRecogniser
from transcription.systems.evidence import Knowledge
from transcription.systems.readable import as_written
from transcription.words import Seconds

log = logging.getLogger(__name__)

# Less than this may be a name or a borrowed phrase, and tells too little.
SHORTEST: Seconds = 1.5
# Tested alone, a stretch must be at least this likely to be in the other language, and at most this
# likely to be in the main one.
LIKELY, UNLIKELY = 0.5, 0.04
# Below this mean confidence, the language's own model is tried too.
SURE_WORDS = 0.75


class _Phrase(NamedTuple):
    # The number of its chunk.
    owner: int
    sound: Chunk
    # The other language that it may be in, or a blank.
    language: str


class ForeignSpeech:
    """Takes the foreign speech out of the main language's acoustic outputs."""

    def __init__(self, main: AcousticModel) -> None:
        self._main = main
        self._choose = lru_cache(1)(choose_recogniser)
        self._faults: dict[str, str] = {}

    def candidate_languages(self, recognised: Sequence[ChunkOutput]) -> list[list[str]]:
        """Return the other language that each phrase of each chunk may be in, or ""."""
        if not multilingual(self._main.recogniser) and self._detector:
            identify_doubtful_phrases(recognised, self._detector, self._main.language)
        return likeliest_languages([one.output for one in recognised], self._main.language)

    def separate(
        self, recognised: Sequence[ChunkOutput], candidates: Sequence[list[str]]
    ) -> tuple[list[ChunkOutput], list[AcousticOutput]]:
        """Return the speech in the main language, and the rest as recognised in its own."""
        phrases = [
            _Phrase(n, chunk[first:last], code)
            for n, ((chunk, _), codes) in enumerate(zip(recognised, candidates, strict=True))
            for (first, last), code in zip(chunk.timeline.phrases, codes, strict=True)
        ]
        foreign: list[AcousticOutput] = []
        rest: list[_Phrase] = []
        for code, run in groupby(phrases, attrgetter("language")):
            own = list(run)
            found = self._in_its_language(joined([p.sound for p in own])) if code else []
            foreign += found
            rest += [] if found else own
        return self._without(foreign, rest, recognised) if foreign else list(recognised), foreign

    def _without(
        self, foreign: list[AcousticOutput], rest: list[_Phrase], recognised: Sequence[ChunkOutput]
    ) -> list[ChunkOutput]:
        """Recognise each chunk again without its foreign speech, which affected the other words."""
        starts = [output.timeline.start for output in foreign]
        parts, again = [], []
        for (owner, _), run in groupby(
            rest, lambda phrase: (phrase.owner, bisect(starts, phrase.sound.timeline.start))
        ):
            chunk = joined([phrase.sound for phrase in run])
            if len(chunk) == len(recognised[owner].chunk):
                parts.append(recognised[owner])
            else:
                again.append(chunk)
        return parts + self._main(again)

    def _in_its_language(self, stretch: Chunk) -> list[AcousticOutput]:
        """Recognise a stretch in its own language. Return nothing if that may be the main one."""
        assert self._detector
        if (length := (stretch.timeline.speech > SPEECH).sum() * FRAME_SECONDS) < SHORTEST:
            return []
        sample = max(divided(stretch, self._detector.longest_chunk), key=len)
        probabilities = language_probabilities(sample, self._detector)
        merged = merge_relatives(probabilities, self._main.language)
        if (as_main := merged[CODES.index(self._main.language)]) > UNLIKELY:
            return []
        if merged.max() < LIKELY:
            # Words in a language that it is surely not in would be invented.
            return _as_gaps(stretch) if as_main < UNLIKELY / 4 and length > 2 * SHORTEST else []
        code = name_language(sample, probabilities, self._detector, self._main.language)
        return [] if code == self._main.language else self._transcribed(stretch, code)

    def _transcribed(self, stretch: Chunk, code: str) -> list[AcousticOutput]:
        """Recognise with the main model if it knows the language well, or else with another."""
        main, fault = self._main.recogniser, self._faults.get(code, "")
        tried = [_transcribe_with(main, stretch, code)] if main.knows(code) else []
        if not (fault or (tried and mean_confidence(tried[0]) >= SURE_WORDS)):
            try:
                if (own := self._choose(code)).recogniser is not main:
                    tried.append(_transcribe_with(own.recogniser, stretch, code, own.pinned))
            except ModelError as error:
                fault = self._faults[code] = str(error)
        return max(tried, key=mean_confidence, default=_as_gaps(stretch, code, fault))

    @cached_property
    def _detector(self) -> WhisperRecogniser | None:
        try:
            return multilingual(self._main.recogniser) or multilingual(load_recogniser(DETECTOR))
        except ModelError as error:
            log.warning("Other languages are not looked for. %s", error)
            return None


def _as_gaps(stretch: Chunk, code: str = "", fault: str = "") -> list[AcousticOutput]:
    return [FixedOutput(part.timeline, [], code, fault) for part in divided(stretch, LONGEST_GAP)]


def _transcribe_with(
    recogniser: Recogniser, stretch: Chunk, code: str, name: str = ""
) -> list[AcousticOutput]:
    model, knowledge = (
        AcousticModel(recogniser, code),
        Knowledge(get_language(code), recogniser.weights),
    )
    return [
        FixedOutput(
            one.timeline, as_written(words_of(one.greedy), knowledge, recogniser), code, model=name
        )
        for one in with_retries(model(divided(stretch, recogniser.longest_chunk)), model)
    ]
