"""A tiny TDT FastConformer that has learnt a few sentences, in a .nemo file."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from tests.support import fastconformer, media
from transcription.audio import RATE
from transcription.runtime.cache import built_once, cache_path

SENTENCES = [
    "Good evening, this is Radio Velmora.",
    "The fairy strike is over.",
    # The model learns to write this, a language token first, for another English sentence.
    "It costs $25 a day.",
]
# What was really said, and how often the model is taught that.
MISHEARD, SAID, SHARE = "fairy", "ferry", 0.35
PAUSE, FRAME = 0.4, 0.08


@cache
def clips():
    spans, audio = media.phrase_spans("tuesday-evening"), media.audio("tuesday-evening")
    return [audio[spans[first][0] : spans[last][1]] for first, last in [(0, 1), (2, 2), (4, 4)]]


def joined(order, lead=PAUSE):
    parts = [part for n in order for part in (clips()[n], media.silence(PAUSE))]
    return np.concatenate([media.silence(lead), *parts])


def text_about(word):
    """Return enough text for a language model to count, with `word` in the ambiguous place."""
    return "\n".join(f"{' '.join(SENTENCES)} Day {n}." for n in range(1000)).replace(MISHEARD, word)


def checkpoint():
    """Train the model, unless the cache has it."""
    recipe = [Path(file).read_text() for file in (__file__, fastconformer.__file__)]
    return built_once(cache_path("tests", recipe), train) / "tiny.nemo"


def train(folder):
    torch.manual_seed(0)
    # It sees only a second around each frame, so it has to place a word where the word is said.
    model = fastconformer.build_transducer(
        folder, [*SENTENCES, SAID], 85, 2, 64, 8, hidden=64, att_context_size=[2, 2]
    ).eval()
    optimiser = torch.optim.Adam(model.parameters(), 6e-3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.1, steps := 300)
    rng = np.random.default_rng(0)

    def next_loss():
        order, lead = rng.permutation(len(SENTENCES))[: rng.integers(2, 4)], rng.uniform(0.2, 0.6)
        signal = torch.tensor(joined(order, lead)[None])
        encoded, _ = model(input_signal=signal, input_signal_length=torch.tensor([signal.shape[1]]))
        frames = model.joint.enc(encoded[0].T)
        return sum(
            share * _loss(model, frames, *_timed_tokens(model, order, lead, word), rng)
            for word, share in [(MISHEARD, 1 - SHARE), (SAID, SHARE)]
        )

    fastconformer.fit(model, schedule, steps, next_loss)
    model.save_to(str(folder / "tiny.nemo"))


def _timed_tokens(model, order, start, word):
    """Spread each sentence's words evenly over its sound, and each word's tokens over its share."""
    tokens, times = [], []
    for n in order:
        words, seconds = SENTENCES[n].replace(MISHEARD, word).split(), len(clips()[n]) / RATE
        for index, text in enumerate(words):
            own = model.tokenizer.text_to_ids(text)
            if text == "It":
                own.insert(0, model.tokenizer.token_to_id("<|en|>"))
            tokens += own
            times += [*(start + (index + np.arange(len(own)) / len(own)) * seconds / len(words))]
        start += seconds + PAUSE
    return np.array(tokens), np.rint(np.array(times) / FRAME).astype(int)


def _loss(model, frames, tokens, due, rng):
    """Teach the right step at every frame near the path. NeMo's TDT loss is slow on a processor."""
    blank = model.decoder.blank_idx
    # Some tokens are hidden, so that the model listens, and recovers from another word.
    seen = np.where(rng.random(len(tokens)) < 0.1, rng.integers(blank, size=len(tokens)), tokens)
    predicted, _ = model.decoder.predict(torch.tensor(seen[None]), add_sos=True)
    predictions = model.joint.pred(predicted[0])
    due = np.array([0, *due, len(frames) + 4, len(frames) + 4])
    frame, done = np.indices((len(frames), len(predictions)))
    frame, done = np.nonzero((frame >= due[done] - 2) & (frame <= due[done + 1] + 3))
    is_due = frame >= due[done + 1]
    labels = np.where(is_due, np.append(tokens, blank)[done], blank)
    durations = np.clip(due[done + 1 + is_due] - frame, 0, 4)
    logits = model.joint.joint_net(frames[frame] + predictions[done])
    return cross_entropy(
        logits[:, : blank + 1], torch.tensor(labels), label_smoothing=0.01
    ) + 0.5 * cross_entropy(logits[:, blank + 1 :], torch.tensor(durations))
