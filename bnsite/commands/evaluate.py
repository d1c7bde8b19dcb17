"""Score a system's words, story boundaries or speakers against a reference."""

import argparse
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bnsite.commands.output import language_argument
from segmentation.tolerance import Tolerance, read_tolerance
from transcription.errors import InputError
from transcription.languages.names import language_code
from transcription.scoring.normalisers import NORMALISERS, own_normaliser

if TYPE_CHECKING:
    from transcription.formats.rttm import SpeakerTurn

Figures = dict[str, Any]


@dataclass
class _FileError(Exception):
    path: Path
    cause: object


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bnsite evaluate", description=__doc__)
    measures = parser.add_subparsers(required=True, metavar="wer|boundaries|speakers")
    wer = measures.add_parser("wer", help="word errors, counted as NIST's sclite counts them")
    boundaries = measures.add_parser("boundaries", help="precision, recall, F, Pk and WindowDiff")
    speakers = measures.add_parser("speakers", help="the diarisation error rate, from RTTM files")
    for own, measure, usual in (
        (wer, _wer, "txt"),
        (boundaries, _boundaries, "json"),
        (speakers, _speakers, "txt"),
    ):
        own.add_argument("reference", type=Path, metavar="REF")
        own.add_argument("hypothesis", type=Path, metavar="HYP")
        own.add_argument(
            "--format", choices=["json", "txt"], default=usual, help=f"default: {usual}"
        )
        own.set_defaults(measure=measure)
    names = "; ".join(f"{name}: {summary}" for name, summary in NORMALISERS.items())
    wer.add_argument(
        "--normaliser",
        "--normalizer",
        metavar="NAME",
        type=_normaliser,
        help=f"{names} (default: the language's own)",
    )
    wer.add_argument(
        "--language", type=language_argument, help="a code such as en (default: guessed)"
    )
    boundaries.add_argument("--tolerance", type=_tolerance, required=True, metavar="5s|15w")
    boundaries.add_argument(
        "--length",
        type=float,
        metavar="N",
        help="the recording's, for Pk and WindowDiff, if neither file has it",
    )
    speakers.add_argument(
        "--collar",
        type=_collar,
        metavar="SECONDS",
        help="not scored, on each side of a reference turn's edges (default: 0.25)",
    )
    options = parser.parse_args(arguments)
    try:
        figures = options.measure(options)
    except _FileError as error:
        print(f"{error.path}: {error.cause}.", file=sys.stderr)
        return 1
    if options.format == "json":
        print(json.dumps(figures))
    else:
        for name, value in figures.items():
            shown = (
                "undefined"
                if value is None
                else f"{value:.2%}"
                if isinstance(value, float)
                else value
            )
            print(f"{name.replace('_', ' '):<16}{shown}")
    return 0


def _wer(options: argparse.Namespace) -> Figures:
    from segmentation.reading import guess_language
    from transcription.formats.files import read_scripts
    from transcription.scoring.network import NetworkBuilder
    from transcription.scoring.pairing import aligned, count_errors, joined, pair_scripts
    from transcription.scoring.wer import WordErrors
    from transcription.words import untimed

    references = _of(options.reference, lambda: read_scripts(options.reference))
    hypotheses = _of(
        options.hypothesis, lambda: read_scripts(options.hypothesis, is_hypothesis=True)
    )
    pairs = _of(options.hypothesis, lambda: pair_scripts(references, hypotheses))
    name, language = options.normaliser, options.language
    if name and name not in NORMALISERS:
        name, language = None, name
    if not language and name in (None, "spoken"):
        stated = (
            language_code(script.language) for script in references + hypotheses if script.language
        )
        sample = untimed(" ".join(script.text[:3000] for script in references[:100]))
        language = next(filter(None, stated), None) or guess_language(sample)
    build = NetworkBuilder(name or own_normaliser(language), language or "")
    if missing := [said.name for said, heard in pairs if heard is None]:
        _warn(
            f"The hypothesis lacks {len(missing)} of {len(pairs)}, such as {missing[0]}. "
            f"Their words count as deleted."
        )
    errors = sum(
        (count_errors(aligned(said, heard or joined([]), build)) for said, heard in pairs),
        WordErrors(),
    )
    return asdict(errors) | {"wer": errors.rate}


def _boundaries(options: argparse.Namespace) -> Figures:
    from segmentation.boundary_files import Boundaries, read_boundaries
    from segmentation.metrics import BoundaryCounts, WindowErrors, match_boundaries, window_errors

    paths, tolerance = (options.reference, options.hypothesis), options.tolerance
    references, hypotheses = (_of(path, lambda path=path: read_boundaries(path)) for path in paths)  # type: ignore[misc]
    named = ([(one.name, one) for one in own] for own in (references, hypotheses))
    pairs = _paired(next(named), next(named), Boundaries(), "boundaries", options.hypothesis)

    counts, windows, has_lengths = BoundaryCounts(), WindowErrors(), True
    outside = 0
    for pair in pairs:
        sides = [one.in_unit(tolerance.unit) for one in pair]
        if None in sides:
            other = "word positions" if tolerance.unit == "s" else "times"
            raise _FileError(
                paths[sides.index(None)],
                f"it has {other}, which a tolerance of {tolerance} does not fit",
            )
        (true, stated), (guessed, implied) = filter(None, sides)
        length = options.length or stated or implied
        start, first_story = (one.origin_in(tolerance.unit) for one in pair)
        # A list may open with the first story's start, which the other file knows as such. A
        # hypothesis that merely starts late has missed what came before.
        if true and not start and first_story - tolerance.size <= true[0] <= first_story:
            true = true[1:]
        end = stated or inf
        outside += sum(not start - tolerance.size <= p <= end + tolerance.size for p in guessed)
        guessed = [p for p in guessed if start < p < end]
        counts += match_boundaries(true, guessed, tolerance.size)
        has_lengths &= bool(length) or true == guessed
        windows += window_errors(true, guessed, max([length or 0, *true, *guessed]))
    if outside:
        _warn(
            f"Not counted: {outside} of the hypothesis's boundaries, outside the reference's span."
        )
    if not counts.reference:
        _warn("The reference has no boundaries, so these figures tell little.")
    if not has_lengths:
        _warn("Pk and WindowDiff need the recording's length; give it with --length.")
    figures = {"precision": counts.precision, "recall": counts.recall, "f": counts.f}
    return figures | {
        "pk": windows.pk if has_lengths else None,
        "windowdiff": windows.windowdiff if has_lengths else None,
    }


def _speakers(options: argparse.Namespace) -> Figures:
    from transcription.formats.rttm import read_rttm
    from transcription.formats.text import text_lines
    from transcription.scoring.speakers import COLLAR, SpeakerErrors, speaker_errors

    def read(path: Path) -> list[tuple[str, list[SpeakerTurn]]]:
        return _of(path, lambda: list(read_rttm(text_lines(path)).items()))

    hypothesis, collar = options.hypothesis, COLLAR if options.collar is None else options.collar
    pairs = _paired(read(options.reference), read(hypothesis), [], "turns", hypothesis)
    errors = sum((speaker_errors(*pair, collar=collar) for pair in pairs), SpeakerErrors())
    counts = {"true_speakers": errors.true_speakers, "found_speakers": errors.found_speakers}
    return counts | errors.rates


def _paired[Read](
    references: list[tuple[str, Read]],
    hypotheses: list[tuple[str, Read]],
    nothing: Read,
    what: str,
    path: Path,
) -> list[tuple[Read, Read]]:
    """Pair recordings by their names. A hypothesis that is lacking counts as `nothing`."""
    from transcription.scoring.pairing import stem_of

    if len(references) == len(hypotheses) == 1:
        return [(references[0][1], hypotheses[0][1])]
    said, found = ({stem_of(name): one for name, one in own} for own in (references, hypotheses))
    if not found.keys() <= said.keys() or len(said) + len(found) < len(references + hypotheses):
        raise _FileError(path, "its recordings' names do not pair up with the reference's")
    if missing := [name for name, _ in references if stem_of(name) not in found]:
        _warn(
            f"The hypothesis lacks {len(missing)} of {len(said)}, such as {missing[0]}. "
            f"Their {what} count as missed."
        )
    return [(one, found.get(name, nothing)) for name, one in said.items()]


def _warn(caveat: str) -> None:
    print(caveat, file=sys.stderr)


def _of[Read](path: Path, read: Callable[[], Read]) -> Read:
    try:
        return read()
    except InputError as error:
        raise _FileError(path, error) from error


def _normaliser(typed: str) -> str:
    """A language stands for its own."""
    if name := typed.lower() if typed.lower() in NORMALISERS else language_code(typed):
        return name
    raise argparse.ArgumentTypeError(
        f"'{typed}' is not a language, nor one of {', '.join(NORMALISERS)}"
    )


def _collar(typed: str) -> float:
    with suppress(ValueError):
        if 0 <= (seconds := float(typed.removesuffix("s"))) < inf:
            return seconds
    raise argparse.ArgumentTypeError(f"'{typed}' is not a number of seconds, such as 0.25")


def _tolerance(typed: str) -> Tolerance:
    try:
        return read_tolerance(typed)
    except ValueError as error:
        raise argparse.ArgumentTypeError(error) from error
