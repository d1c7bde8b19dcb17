"""Recordings for tests, cut from the demo's synthetic bulletins."""

import json
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import numpy as np

from transcription.audio import RATE
from transcription.audio.mixing import read_audio
from transcription.languages import get_language
from transcription.scoring.wer import word_errors
from transcription.words import text_of

MATERIAL = Path(__file__).parents[2] / "bnsite/demo/material"
FORMATS = {".m4a": "ipod", ".ts": "mpegts", ".mkv": "matroska", ".mka": "matroska"}
WHISPER = "openai/whisper-base"
# The bulletins that open with a woman's voice and with a man's.
TWO_VOICES = "monday-morning", "monday-evening"
WAV2VEC2 = "facebook/wav2vec2-base-960h"
SPANISH = (
    "Buenas noches. El gobierno ha anunciado hoy nuevas elecciones para el mes de marzo. "
    "Los trabajadores del puerto piden mejores salarios y más seguridad en los barcos."
)


def stories_in(bulletin):
    scripts = json.loads((MATERIAL / "bulletins.json").read_text())
    return [story["text"] for story in scripts[bulletin]]


def script(bulletin):
    return " ".join(stories_in(bulletin))


@cache
def audio(bulletin):
    return samples_of(MATERIAL / f"{bulletin}.opus")


def samples_of(path):
    return np.concatenate(list(read_audio(path)))


def phrase_spans(bulletin):
    """(start, end) in samples, found by the silence that follows each phrase."""
    loud = np.flatnonzero(np.abs(audio(bulletin)) > 0.004)
    gaps = np.flatnonzero(np.diff(loud) > 0.29 * RATE)
    return list(zip(loud[[0, *(gaps + 1)]], loud[[*gaps, -1]], strict=True))


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def music(seconds):
    """Plucked chords over a drum."""
    rng = np.random.default_rng(0)
    time = np.arange(RATE // 2) / RATE
    bars = []
    for root in 196 * 2 ** (rng.integers(0, 12, int(2 * seconds)) / 12):
        notes = [root * ratio * k for ratio in (1, 1.25, 1.5) for k in (1, 2, 3)]
        chord = sum(np.sin(2 * np.pi * note * time) for note in notes) * np.exp(-4 * time)
        bars.append(0.05 * chord + 0.2 * rng.standard_normal(len(time)) * np.exp(-60 * time))
    return np.concatenate(bars).astype(np.float32)


def write(path, samples, codec="pcm_s16le", rate=RATE, layout="mono", options=None, tags=None):
    """`samples` are at 16 kHz, with one row for each channel if there are several."""
    with (
        path.open("wb") as file,
        av.open(file, "w", FORMATS.get(path.suffix, path.suffix[1:])) as output,
    ):
        output.metadata.update(tags or {})
        stream = output.add_stream(codec, rate, options, layout=layout)
        packed = np.ascontiguousarray(np.atleast_2d(samples).T, np.float32).reshape(1, -1)
        frame = av.AudioFrame.from_ndarray(packed, format="flt", layout=layout)
        frame.sample_rate = RATE
        output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return path


def tone(path, pitch=0, codec="pcm_s16le", tags=None):
    """A second of sound, whose bytes differ with its pitch."""
    path.parent.mkdir(exist_ok=True)
    samples = 0.3 * np.sin(np.arange(RATE) * (0.1 + pitch / 50))
    return write(path, samples, codec, tags=tags)


def write_silent_film(path):
    with av.open(str(path), "w") as output:
        stream = output.add_stream("mpeg4", 10, width=64, height=64)
        for _ in range(5):
            output.mux(stream.encode(av.VideoFrame(64, 64, "yuv420p")))
        output.mux(stream.encode(None))
    return path


def write_film(path, samples, codecs=("libx264", "aac"), rate=48000, delay=0):
    """Each second's pictures are a shade brighter than the last. The sound starts after `delay`."""
    with av.open(str(path), "w") as output:
        video = output.add_stream(codecs[0], 25, width=64, height=64)
        sound = output.add_stream(codecs[1], rate, layout="mono")
        for second in range(len(samples) // RATE + delay):
            for _ in range(25):
                shade = np.full((64, 64, 3), 8 * second, np.uint8)
                output.mux(video.encode(av.VideoFrame.from_ndarray(shade)))
            if second >= delay:
                block = samples[None, (second - delay) * RATE :][:, :RATE]
                frame = av.AudioFrame.from_ndarray(block, format="flt", layout="mono")
                frame.sample_rate, frame.pts, frame.time_base = (
                    RATE,
                    second * RATE,
                    Fraction(1, RATE),
                )
                output.mux(sound.encode(frame))
        output.mux(video.encode(None))
        output.mux(sound.encode(None))
    return path


def write_captioned(path, samples, captions):
    """`captions` is an SRT file, whose cues become a track."""
    with av.open(str(path), "w") as output, av.open(str(captions)) as source:
        sound = output.add_stream("pcm_s16le", RATE, layout="mono")
        track = output.add_stream_from_template(source.streams.subtitles[0])
        track.metadata["language"] = "eng"
        frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts, frame.time_base = RATE, 0, Fraction(1, RATE)
        output.mux([*sound.encode(frame), *sound.encode(None)])
        for packet in source.demux():
            if packet.pts is not None:
                packet.stream = track
                output.mux(packet)
    return path


def second_shown(picture):
    return round(picture.to_ndarray(format="rgb24").mean() / 8)


def errors_against(reference, words):
    spoken = get_language("en").spoken_words
    return word_errors(spoken(reference), spoken(text_of(words)))


def spanish():
    """Made by `espeak-ng -v es -s 140` from SPANISH."""
    return samples_of(Path(__file__).with_name("spanish.opus"))


def phrases(bulletin, first, last):
    spans = phrase_spans(bulletin)
    return audio(bulletin)[max(spans[first][0] - 800, 0) : spans[last][1] + 4000]


def write_tracks(path, *sounds, codec="pcm_s16le", dispositions=()):
    """A mono track for each sound."""
    with av.open(str(path), "w", FORMATS.get(path.suffix)) as output:
        streams = [output.add_stream(codec, RATE, layout="mono") for _ in sounds]
        for stream, disposition in zip(streams, dispositions, strict=False):
            stream.disposition = disposition
        for at in range(0, max(map(len, sounds)), RATE):
            for stream, sound in zip(streams, sounds, strict=True):
                if at < len(sound):
                    block = np.ascontiguousarray(sound[None, at : at + RATE], np.float32)
                    frame = av.AudioFrame.from_ndarray(block, "flt", "mono")
                    frame.sample_rate, frame.pts, frame.time_base = RATE, at, Fraction(1, RATE)
                    output.mux(stream.encode(frame))
        for stream in streams:
            output.mux(stream.encode(None))
    return path
