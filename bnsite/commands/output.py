"""What the commands share: results on stdout, and everything else on stderr."""

import argparse
import contextlib
import logging
import sys
from collections.abc import Callable, Iterable

from transcription.errors import InputError, TranscriptionError
from transcription.languages.names import language_code


def run_on_each(files: Iterable[str], work: Callable[[str], str]) -> int:
    """Print what `work` returns for each file. A bad file does not stop the others."""
    for log in map(logging.getLogger, ("transcription", "segmentation")):
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO if sys.stderr.isatty() else logging.WARNING)
        log.propagate = False
    status = 0
    for file in files:
        try:
            with contextlib.redirect_stdout(sys.stderr):
                result = work(file)
        except InputError as error:
            print(f"{file}: {error}.", file=sys.stderr)
            status = 1
        except TranscriptionError as error:
            print(error, file=sys.stderr)
            return 1
        else:
            print(result, flush=True)
    return status


def under_its_name(text: str, file: str, files: list[str]) -> str:
    return f"==> {file} <==\n{text}\n" if len(files) > 1 else text


def language_argument(typed: str) -> str:
    if code := language_code(typed):
        return code
    raise argparse.ArgumentTypeError(f"'{typed}' is not a known language; use a code such as en")
