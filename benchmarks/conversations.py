"""Conversations whose turns are known, and their split.

No speaker is on both sides, but for the second town hall: it has two of the first's three.
"""

import random
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import signal

from benchmarks import mixes
from benchmarks.common import manifest
from benchmarks.speech import kept_pass
from transcription.audio import RATE
from transcription.formats.rttm import SpeakerTurn, read_rttm
from transcription.formats.text import text_lines
from transcription.languages import get_language
from transcription.languages.sentence_ends import sentence_starts
from transcription.recognisers.catalogue import load_recogniser
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber
from transcription.words import Word

MODEL, ENGLISH = "openai/whisper-base.en", get_language("en")
# Each is what is tuned on, and then what is held out.
TOWN_HALLS = ["natural/biden_town_hall_part6"], ["natural/biden_town_hall_part7"]
MEETINGS = (
    [f"speakers/ami-trn0{n}" for n in (0, 1, 2, 3, 6, 9)],
    [*(f"speakers/ami-trn0{n}" for n in (4, 5, 7, 8)), "speakers/diarizationExample"],
)
READERS = (
    ["Armen Kassabian", "Ashley Thompson", "Dan Friedell", "Susan Shand"],
    ["Anna Matteo", "John Russell", "Jonathan Evans"],
)
WOMEN = {"Anna Matteo", "Ashley Thompson", "Susan Shand"}
# It plays clips of other voices.
WITH_GUESTS = {"as20210317a2"}
# All five parts are one man on a telephone.
CALLS = [f"natural/call-{n}" for n in (2, 3, 4, 5)]


@dataclass(frozen=True)
class Conversation:
    name: str
    samples: np.ndarray
    words: list[Word]
    turns: list[SpeakerTurn]


def conversations(data, held_out):
    """Return sets of conversations by name. The joined ones are cut at the ends of sentences."""
    draw = random.Random(held_out)
    halls, meetings = (
        [_labelled(data, name) for name in names[held_out]] for names in (TOWN_HALLS, MEETINGS)
    )
    stories = [
        recorded(data, row["path"], row["reader"])
        for row in manifest(data / "speech/voa-stories")
        if row["reader"] in READERS[held_out] and row["path"].stem not in WITH_GUESTS
    ]
    calls = [] if held_out else [recorded(data, _path(data, name), "caller") for name in CALLS]
    voices = {}
    for one in (*stories, *calls, *([] if held_out else halls)):
        for speaker, sentences in _sentences(one).items():
            # One recording of each, as a guest has one microphone.
            if sum(len(own.samples) for own in sentences) > 12 * RATE:
                voices.setdefault(speaker, []).append(sentences)

    def joined(count, seconds):
        chosen = [draw.choice(voices[name]) for name in draw.sample(sorted(voices), count)]
        return _joined(chosen, seconds, draw)

    def alike(names):
        chosen = [draw.choice(voices[name]) for name in draw.sample(names, 2)]
        return _joined(_on_one_line([_cut_short(own, draw)[:40] for own in chosen]), 30, draw)

    def noisy(one):
        noise = np.resize(mixes.samples_of(next(data.glob("noise/noise.*"))), len(one.samples))
        return replace(one, samples=one.samples + mixes.at_level(noise, one.samples, 15))

    women, men = ([n for n in sorted(voices) if (n in WOMEN) == side] for side in (True, False))
    groups = [names for names in (women, men, men) if len(names) > 1]
    sets = {
        "town hall": halls,
        "meetings": meetings,
        "town hall, by telephone and in noise": [*map(_by_telephone, halls), *map(noisy, halls)],
        "one voice": [*stories, *calls],
        "one voice, 30 s": [joined(1, 30) for _ in range(14)],
        "joined, two by telephone, 30 s": [_by_telephone(joined(2, 30)) for _ in range(24)],
        "joined, two by telephone, 2 min": [_by_telephone(joined(2, 120)) for _ in range(10)],
        "joined, two or three, 30 s": [joined(2 + n % 2, 30) for n in range(16)],
        "joined, three in noise, 2 min": [noisy(joined(3, 120)) for _ in range(8)],
        "joined, two alike in quick turns, 30 s": [alike(draw.choice(groups)) for _ in range(24)],
        "the same, by telephone": [_by_telephone(alike(draw.choice(groups))) for _ in range(36)],
    }
    return sets | {
        "and with stops lost": [*map(without_some_stops, sets["the same, by telephone"])]
    }


def without_some_stops(one):
    """Take out every third full stop: else each change of speaker is at a known sentence end."""
    words = list(one.words)
    for n in sentence_starts(words, ENGLISH)[3::3]:
        words[n - 1] = words[n - 1]._replace(text=words[n - 1].text.rstrip(".?!"))
    return replace(one, words=words)


def recorded(data, path, speaker):
    transcriber = _transcriber()
    words = transcriber.decode(kept_pass(transcriber, MODEL, path, data)).words
    samples = mixes.samples_of(path)
    return Conversation(path.stem, samples, words, [SpeakerTurn(0, len(samples) / RATE, speaker)])


@cache
def _transcriber():
    recogniser = load_recogniser(MODEL)
    return Transcriber(recogniser, Knowledge(ENGLISH, recogniser.weights, None, None), "greedy")


def _path(data, name):
    return data / f"speech/{name}.opus"


def _labelled(data, name):
    (turns,) = read_rttm(text_lines(_path(data, name).with_suffix(".rttm"))).values()
    return replace(recorded(data, _path(data, name), ""), turns=turns)


def _by_telephone(one):
    return replace(one, samples=mixes.by_telephone(one.samples))


def _sentences(one):
    """Return each speaker's sentences that lie within a turn, each on its own clock."""
    found, words = {}, one.words
    for first, last in pairwise(sentence_starts(words, ENGLISH)):
        start = max(words[first].start - 0.1, words[first - 1].end if first else 0)
        end = min(words[last - 1].end + 0.1, words[last].start)
        for turn in one.turns:
            if turn.start - 0.3 <= start < end <= turn.end + 0.3:
                found.setdefault(turn.speaker, []).append(
                    Conversation(
                        turn.speaker,
                        one.samples[round(start * RATE) : round(end * RATE)],
                        _later(words[first:last], -start),
                        [],
                    )
                )
    return found


def _cut_short(sentences, draw):
    """Make sentences of two to ten words, as in a chat."""
    short = []
    for one in sentences:
        first, start = 0, 0
        while words := one.words[first : (first := first + draw.randint(2, 10))]:
            end = words[-1].end if first < len(one.words) else len(one.samples) / RATE
            words[-1] = words[-1]._replace(text=words[-1].text.rstrip(",.") + ".")
            samples = one.samples[round(start * RATE) : round(end * RATE)]
            short.append(replace(one, samples=samples, words=_later(words, -start)))
            start = end
    return short


def _on_one_line(voices):
    """Give the voices one broad spectrum and level, so that no microphone tells them apart."""
    frames = (np.concatenate([one.samples for one in own]) for own in voices)
    frames = (own[: len(own) // 32 * 32].reshape(-1, 32) * np.hanning(32) for own in frames)
    spectra = [np.square(np.abs(np.fft.rfft(own))).mean(0) for own in frames]
    common, filtered = np.exp(np.log(spectra).mean(0)), []
    for own, spectrum in zip(voices, spectra, strict=True):
        taps = signal.firwin2(65, np.linspace(0, 1, len(common)), np.sqrt(common / spectrum))
        filtered.append(
            [
                replace(one, samples=signal.convolve(one.samples, taps, "same").astype("f4"))
                for one in own
                if len(one.samples)
            ]
        )
    return filtered


def _joined(voices, seconds, draw):
    """Let the voices take turns of one to three sentences, each going on from where it stopped."""
    left = [own[draw.randrange(len(own) // 2 + 1) :] for own in voices]
    parts, words, turns, now, last = [], [], [], 0, None
    while now < seconds and (able := [n for n, own in enumerate(left) if own]):
        last = next((n for n in able if last is not None and n > last), able[0])
        count = draw.choice((1, 1, 2) if seconds < 60 else (1, 1, 2, 3))
        said, left[last], start = left[last][:count], left[last][count:], now
        for sentence in said:
            parts.append(sentence.samples)
            words += _later(sentence.words, now)
            now += len(sentence.samples) / RATE
        turns.append(SpeakerTurn(start, now, said[0].name))
    name = " + ".join(own[0].name for own in voices)
    return Conversation(name, np.concatenate(parts), words, turns)


def _later(words, seconds):
    return [word._replace(start=word.start + seconds, end=word.end + seconds) for word in words]
