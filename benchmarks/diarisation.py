"""Words with the wrong speaker, and the number of speakers, in conversations.

`conversations.py` has the split. The words are whisper-base.en's.
"""

import time

from benchmarks import mixes
from benchmarks.common import manifest, options
from benchmarks.conversations import ENGLISH, conversations, recorded
from transcription.audio import RATE
from transcription.diarisation.introductions import introductions, is_same_name
from transcription.diarisation.speaker_encoders import speaker_encoder
from transcription.diarisation.turns import sentence_times, speakers_of
from transcription.formats.rttm import turns_in
from transcription.scoring.speakers import SpeakerErrors, speaker_errors


def speakers_in(one):
    sentences = sentence_times(one.words, ENGLISH)
    turns = mixes.analyse(one.samples, speaker_encoder(), sentences).speakers.turns
    return speakers_of(one.words, turns, ENGLISH)


def errors_in(one, speakers):
    words = list(zip(one.words, map(str, speakers), strict=False))
    return speaker_errors(one.turns, turns_in(words), words)


def summary(errors):
    total = sum(errors, SpeakerErrors())
    right = sum(one.found_speakers == one.true_speakers for one in errors)
    return (
        f"{total.wrong_word_rate:.1%} of {total.words} words; DER {total.der:.1%}; "
        f"the right number of speakers in {right} of {len(errors)}"
    )


def score(data, held_out):
    for name, own in conversations(data, held_out).items():
        print(f"{name}: {summary([errors_in(one, speakers_in(one)) for one in own])}", flush=True)


def names(data):
    """Each studio story ends with its reader's name."""
    right, wrong, rows = 0, 0, manifest(data / "speech/voa-stories")
    for row in rows:
        one = recorded(data, row["path"], row["reader"])
        for said in introductions(one.words, speakers_in(one), ENGLISH).values():
            right += (is_right := is_same_name(said.name, row["reader"]))
            wrong += not is_right
    print(f"Of {len(rows)} readers, {right} are named; {wrong} other names are suggested")


def cost(data):
    """Processor seconds for an hour of sound."""
    one = recorded(data, data / "speech/natural/call-1.opus", "")
    sentences, hours = sentence_times(one.words, ENGLISH), len(one.samples) / RATE / 3600
    for name, encoder in (("without speakers", None), ("with them", speaker_encoder())):
        began = time.process_time()
        mixes.analyse(one.samples, encoder, sentences)
        print(f"{name}: {(time.process_time() - began) / hours:.1f} s")


PARTS = {
    "tuned-on": lambda data: score(data, False),
    "held-out": lambda data: score(data, True),
    "names": names,
    "cost": cost,
}

if __name__ == "__main__":
    asked = options(__doc__, PARTS)
    for part in asked.only:
        print(f"== {part}")
        PARTS[part](asked.data)
