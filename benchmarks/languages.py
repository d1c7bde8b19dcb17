"""Malay, Spanish and Estonian. The parts need espeak-ng on PATH, and estnltk installed."""

import json
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.common import manifest, options, paired_interval, rows, run, wer
from benchmarks.speech import kept_pass, samples_of
from transcription.audio import RATE
from transcription.languages import get_language
from transcription.languages.base import bare_words
from transcription.lm.articles import read_lines
from transcription.lm.builtin import builtin_model
from transcription.lm.compounds import DASH, JOIN, SPACE
from transcription.lm.model import LanguageModel
from transcription.lm.training import model_from_file
from transcription.recognisers.catalogue import load_recogniser
from transcription.scoring.wer import word_errors
from transcription.systems.evidence import Knowledge
from transcription.systems.readable import JOIN_PENALTY
from transcription.transcriber import Transcriber
from transcription.words import text_of

MODEL = "openai/whisper-small"
CANDIDATES = ["openai/whisper-base", MODEL, "openai/whisper-large-v3-turbo"]
READ_SPEECH = {"et": "estonian-read", "ms": "malay-read", "es": "fleurs-es"}


def model_of(articles: list[dict], code: str, folder: Path) -> LanguageModel:
    (folder / "text.jsonl").write_text("".join(json.dumps(row) + "\n" for row in articles))
    return model_from_file(folder / "text.jsonl", get_language(code))


def report_wer(data: Path, code: str, domain: LanguageModel, clips: dict[Path, str]) -> None:
    language, recogniser = get_language(code), load_recogniser(MODEL)
    knowledge = Knowledge(
        language, recogniser.weights_for(language.code), builtin_model(language), domain
    )
    errors = {}
    for system in ("greedy", "trigram-oov"):
        transcriber = Transcriber(recogniser, replace(knowledge), system)
        heard = (
            transcriber.decode(kept_pass(transcriber, MODEL, path, data)).words for path in clips
        )
        errors[system] = [
            word_errors(language.spoken_words(said), language.spoken_words(text_of(words)))
            for said, words in zip(clips.values(), heard, strict=True)
        ]
    before, after = errors.values()
    size = sum(each.reference_words for each in before)
    print(f"{code}, {size} words: WER {wer(before):.1f} greedy, {wer(after):.1f} rescored")
    print(paired_interval(after, before))


def models(data: Path, folder: Path) -> None:
    """Each language's clips of real speech, joined by pauses, with each candidate alone."""
    for model in CANDIDATES:
        recogniser = load_recogniser(model)
        for code, name in READ_SPEECH.items():
            language, clips = get_language(code), manifest(data / "speech" / name)
            sounds = [np.pad(samples_of([clip["path"]]), (0, RATE)) for clip in clips]
            soundfile.write(path := folder / f"{name}.wav", np.concatenate(sounds), RATE)
            transcriber = Transcriber(recogniser, Knowledge(language, recogniser.weights), "greedy")
            heard = transcriber.decode(kept_pass(transcriber, model, path, data)).words
            said = language.spoken_words(" ".join(clip["text"] for clip in clips))
            errors = word_errors(said, language.spoken_words(text_of(heard)))
            print(f"{model}, {code}, {len(said)} words: WER {wer([errors]):.1f}", flush=True)


def spanish(data: Path, folder: Path) -> None:
    domain = model_from_file(data / "text/es-news.jsonl.gz", get_language("es"))
    clips = {row["path"]: row["text"] for row in manifest(data / "speech/fleurs-es")}
    report_wer(data, "es", domain, clips)


def malay(data: Path, folder: Path) -> None:
    """The openings of the last twelve articles, in a synthetic voice; the rest are the text."""
    articles, clips = rows(data / "text/ms-news.jsonl.gz"), {}
    for row in articles[-12:]:
        path = folder / f"ms-{row['id']}.wav"
        clips[path] = " ".join(get_language("ms").normalise(row["text"])[:70]).lower()
        run("espeak-ng", "-v", "ms", "-s", 150, "-w", path, clips[path])
    report_wer(data, "ms", model_of(articles[:-12], "ms", folder), clips)


def malay_phones(data: Path, folder: Path) -> None:
    entries = [line.rstrip().split("\t") for line in read_lines(data / "text/ms-ipa.tsv.gz")]
    pronounce = get_language("ms").pronounce
    for label, spelling in {"as listed": str, "without é": lambda w: w.replace("é", "e")}.items():
        errors = [
            word_errors(
                ipa.strip("/").replace("tʃ", "ʧ").replace("dʒ", "ʤ").replace("-", ""),
                "".join(map(pronounce, bare_words(spelling(word)))),
            )
            for word, ipa in entries
        ]
        right = sum(not each.total for each in errors) / len(errors)
        print(f"{label}: {wer(errors):.2f}% of phones wrong, {right:.1%} of words right")


def compounds(data: Path, folder: Path) -> None:
    """Every fifth document is held out, and split where the Vabamorf analyser finds a compound."""
    articles, estonian = rows(data / "text/et-news.jsonl.gz"), get_language("et")
    training = [row for n, row in enumerate(articles) if n % 5]
    model = model_of(training, "et", folder).compounds(estonian)
    lines = [line for row in articles[::5] for line in row["text"].splitlines()][::3]
    split = [_split(estonian.normalise(line)) for line in lines]
    for join_penalty in (0, JOIN_PENALTY):
        pairs = Counter(
            pair
            for parts, truth in split
            for pair in zip(truth, model.separators(parts, join_penalty), strict=True)
        )
        for name, event in {"compounds": JOIN, "dashes": DASH}.items():
            true, found = (sum(n for p, n in pairs.items() if p[side] == event) for side in (0, 1))
            hits = pairs[event, event]
            print(
                f"penalty {join_penalty}, {true} {name}: precision {hits / found:.2f}, "
                f"recall {hits / true:.2f}, F {2 * hits / (true + found):.2f}"
            )


def _split(forms: list[str]) -> tuple[list[str], list[str]]:
    from estnltk.vabamorf.morf import Vabamorf

    parts, separators = [], []
    for form in forms:
        for index, word in enumerate(bare_words(form)):
            separators.append(DASH if index else SPACE)
            for root in Vabamorf.instance().analyze([word], disambiguate=False)[0]["analysis"][0][
                "root_tokens"
            ][:-1]:
                if root and word.startswith(root) and word != root:
                    parts.append(root)
                    separators.append(JOIN)
                    word = word.removeprefix(root)
            parts.append(word)
    return parts, separators[1:]


PARTS = {
    "models": models,
    "spanish": spanish,
    "malay": malay,
    "malay-phones": malay_phones,
    "compounds": compounds,
}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](chosen.data, Path(scratch))
