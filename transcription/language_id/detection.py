"""Tell which language some speech is in, and which is a recording's main one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, islice
from math import log10

import numpy as np

from transcription.audio.chunks import Chunk, joined, speech_chunks
from transcription.audio.containers import Source, stated_duration
from transcription.audio.levels import FRAME_SECONDS
from transcription.audio.mixing import read_audio
from transcription.audio.tracks import programme_sound
from transcription.audio.vad import detect_speech
from transcription.languages.names import CODES
from transcription.languages.relatives import (
    ALIKE_IN_PHRASES,
    malay_odds,
    merge_relatives,
    relatives_of,
)
from transcription.recognisers.acoustic_model import mean_confidence
from transcription.recognisers.base import Recogniser
from transcription.recognisers.catalogue import choose_recogniser, load_recogniser
from transcription.recognisers.output import texts_of
from transcription.recognisers.whisper.recogniser import WhisperRecogniser
from transcription.words import Seconds

DETECTOR = "openai/whisper-base"
WITHOUT_SPEECH = "en"
# A long recording is sampled at this many places, for this long at each.
PLACES, EXCERPT = 6, 15
# If the first sample has less speech than this, the recording is read until there is enough.
ENOUGH: Seconds = 20
SURE, POSSIBLE = 0.9, 0.005
# The power to which the words' confidence is raised, beside a language's probability.
CONFIDENCE_POWER = 4
MOST_CHUNKS = 4


def multilingual(recogniser: Recogniser) -> WhisperRecogniser | None:
    """Return the recogniser if it can identify languages, or else None."""
    if isinstance(recogniser, WhisperRecogniser) and recogniser.checkpoint.languages:
        return recogniser
    return None


def detect_language(path: Source, model: str | None = None) -> str:
    """Return the code of the language that most of a recording's speech is in.

    `model` is used if it is a Whisper model, and DETECTOR otherwise.
    """
    detector = load_recogniser(model or DETECTOR)
    if not isinstance(detector, WhisperRecogniser):
        return detect_language(path)
    if not detector.checkpoint.languages:
        return "en"
    if not (chunks := _sample(programme_sound(path), detector.longest_chunk)):
        return WITHOUT_SPEECH
    # A few seconds from all over the recording settle most.
    phrases = _by_phrase([_cross_section(chunks, detector.longest_chunk)], detector)
    if phrases.shares.max() < SURE and len(chunks) > 1:
        phrases = _by_phrase(chunks, detector)
    code = CODES[phrases.shares.argmax()]
    if phrases.shares.max() >= SURE and not any(code in family for family in ALIKE_IN_PHRASES):
        return code
    # Whisper is surer of a whole chunk than of its phrases, so the likeliest are rejoined.
    likeliest = phrases.likeliest(code)[: int(detector.longest_chunk / FRAME_SECONDS)]
    if code == "et" and not model:
        # DETECTOR often takes it for Finnish. Estonian's own model is likely needed next anyway,
        # but only a Whisper can tell, and Finnish has one.
        larger = (multilingual(choose_recogniser(one).recogniser) for one in ("et", "fi"))
        detector = next(filter(None, larger), detector)
    # Those phrases were picked for agreeing, so the others still count.
    probabilities = language_probabilities(likeliest, detector)
    probabilities[CODES.index("en")] += phrases.shares[CODES.index("en")] / 2
    return name_language(likeliest, probabilities, detector)


def language_probabilities(chunk: Chunk, detector: WhisperRecogniser) -> np.ndarray:
    """Return the probability of each of CODES, for speech that is all in one language."""
    return np.asarray(detector.identify([chunk], [[(0, len(chunk))]])[0][0])


def name_language(
    chunk: Chunk, probabilities: np.ndarray, detector: WhisperRecogniser, usual: str = "en"
) -> str:
    """Choose a chunk's language from its probabilities.

    This is the likeliest member of the likeliest family, unless the speech decodes better as
    `usual`, and so is only an accent.
    """
    merged = merge_relatives(probabilities, usual)
    family = relatives_of(CODES[merged.argmax()])
    acoustic = {code: float(probabilities[CODES.index(code)]) for code in family}
    code = max(acoustic, key=acoustic.__getitem__)
    if usual not in family and (as_usual := merged[CODES.index(usual)]) > POSSIBLE:
        # Whisper would translate it, and be far less sure of the words.
        plain, other = (mean_confidence(detector.infer([chunk], c, False)) for c in (usual, code))
        if as_usual * plain**CONFIDENCE_POWER > merged.max() * other**CONFIDENCE_POWER:
            return usual
    return _by_words(chunk, detector, acoustic) if "ms" in family else code


def _by_words(chunk: Chunk, detector: WhisperRecogniser, acoustic: dict[str, float]) -> str:
    """Tell Malay from Indonesian by decoding as both, since Whisper spells as it is told to."""
    outputs = (detector.infer([chunk], code, False)[0] for code in acoustic)
    odds = sum(malay_odds(texts_of(output.greedy)) for output in outputs)
    return "ms" if odds + log10((acoustic["ms"] + 0.01) / (acoustic["id"] + 0.01)) >= 0 else "id"


def _sample(sound: Source, longest: Seconds) -> list[Chunk]:
    step = max((stated_duration(sound) or 0) / PLACES, EXCERPT)

    def chunks(whole: bool) -> list[Chunk]:
        blocks = read_audio(sound, wanted=None if whole else lambda at: at % step < EXCERPT)
        frames = detect_speech(block for block in blocks if block.any())
        return list(islice(speech_chunks(frames, longest), MOST_CHUNKS))

    found = chunks(whole=step == EXCERPT)
    is_enough = step == EXCERPT or sum(chunk.timeline.seconds for chunk in found) >= ENOUGH
    return found if is_enough else chunks(whole=True)


def _cross_section(chunks: Sequence[Chunk], longest: Seconds) -> Chunk:
    """Join evenly spread phrases, as many as fit into one chunk."""
    step = int(np.ceil(sum(chunk.timeline.seconds for chunk in chunks) / longest))
    return joined(_phrases_of(chunks)[::step])[: int(longest / FRAME_SECONDS)]


@dataclass(frozen=True)
class _Phrases:
    chunks: list[Chunk]
    # A row for each, with a column for each of CODES.
    probabilities: np.ndarray

    @property
    def shares(self) -> np.ndarray:
        """Return each language's share of the time."""
        return np.asarray(np.average(self.probabilities, 0, list(map(len, self.chunks))))

    def likeliest(self, code: str) -> Chunk:
        own = self.probabilities[:, CODES.index(code)]
        return joined(list(compress(self.chunks, own >= own.max() / 5)))


def _by_phrase(chunks: Sequence[Chunk], detector: WhisperRecogniser) -> _Phrases:
    rows = detector.identify(chunks, [chunk.timeline.phrases for chunk in chunks])
    return _Phrases(
        _phrases_of(chunks), merge_relatives(np.concatenate(rows), families=ALIKE_IN_PHRASES)
    )


def _phrases_of(chunks: Sequence[Chunk]) -> list[Chunk]:
    return [chunk[first:last] for chunk in chunks for first, last in chunk.timeline.phrases]
