"""Voice the demo's bulletins.

Piper is under the GPL and is no dependency of bnsite, so run this in an environment of its own:

    pip install piper-tts av huggingface-hub && python tools/voice_demo.py
"""

import json
from functools import cache
from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice

MATERIAL = Path(__file__).parents[1] / "bnsite/demo/material"
VOICES = {
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
    "john": "en/en_US/john/medium/en_US-john-medium",
    "kristin": "en/en_US/kristin/medium/en_US-kristin-medium",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "norman": "en/en_US/norman/medium/en_US-norman-medium",
}
RATE = 22_050
AFTER_SENTENCE, AFTER_STORY = 0.3, 0.8


@cache
def voice(name: str) -> PiperVoice:
    hf_hub_download("rhasspy/piper-voices", f"{VOICES[name]}.onnx.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", f"{VOICES[name]}.onnx"))


def silence(seconds: float) -> np.ndarray:
    return np.zeros(int(seconds * RATE), np.float32)


def write_opus(samples: np.ndarray, path: Path) -> None:
    with av.open(path, "w") as output:
        output.metadata["comment"] = "Invented news in synthetic voices"
        stream = output.add_stream("libopus", 24_000, {"b": "28000"}, layout="mono")
        frame = av.AudioFrame.from_ndarray(0.8 * samples[None], format="flt", layout="mono")
        frame.sample_rate = RATE
        output.mux(stream.encode(frame))
        output.mux(stream.encode(None))


def main() -> None:
    for name, stories in json.loads((MATERIAL / "bulletins.json").read_text()).items():
        parts = [silence(AFTER_STORY)]
        for story in stories:
            for sentence in voice(story["voice"]).synthesize(story["text"]):
                parts += [sentence.audio_float_array, silence(AFTER_SENTENCE)]
            parts.append(silence(AFTER_STORY))
        write_opus(np.concatenate(parts), MATERIAL / f"{name}.opus")


if __name__ == "__main__":
    main()
