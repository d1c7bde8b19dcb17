"""The data, the scoring recipe and the stopwatch that the benchmarks share."""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from whisper_normalizer.english import EnglishTextNormalizer

from transcription.lm.articles import read_lines
from transcription.scoring.wer import WordErrors, word_errors

WHISPER, WAV2VEC2 = "openai/whisper-base", "facebook/wav2vec2-base-960h"
_normalise = EnglishTextNormalizer()


def options(description: str | None, parts: Iterable[str] = ()) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder")
    if parts := list(parts):
        parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    return parser.parse_args()


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in read_lines(path)]


def manifest(folder: Path) -> list[dict[str, Any]]:
    return [
        row | {"path": folder / row["audio_filepath"]} for row in rows(folder / "manifest.jsonl")
    ]


@cache
def english_words(text: str) -> list[str]:
    return _normalise(text.replace("’", "'")).split()


def english_errors(reference: str, hypothesis: str) -> WordErrors:
    return word_errors(english_words(reference), english_words(hypothesis))


def wer(errors: Iterable[WordErrors]) -> float:
    return 100 * (sum(errors, WordErrors()).rate or 0)


def paired_interval(first: Sequence[WordErrors], second: Sequence[WordErrors]) -> str:
    """The difference in WER, with a 95% interval from resampling the recordings."""
    gaps = np.array([a.total - b.total for a, b in zip(first, second, strict=True)])
    sizes = np.array([errors.reference_words for errors in first])
    draws = np.random.default_rng(0).integers(len(gaps), size=(10_000, len(gaps)))
    low, high = np.percentile(100 * gaps[draws].sum(1) / sizes[draws].sum(1), [2.5, 97.5])
    return f"{100 * gaps.sum() / sizes.sum():+.2f} [{low:+.2f}, {high:+.2f}]"


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def run(*command: object) -> Run:
    """Time a whole process, and read its peak memory."""
    began = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    return Run(time.perf_counter() - began, usage.ru_maxrss / 1024, output)
