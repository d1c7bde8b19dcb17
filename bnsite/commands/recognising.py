"""What the commands that recognise speech share."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from transcription.errors import TextError
from transcription.recognisers.quality import Quality

if TYPE_CHECKING:
    from transcription.audio.mixing import Mix
    from transcription.recognisers.catalogue import Choice
    from transcription.recognition import Recognition
    from transcription.transcriber import Progress, Transcriber


def load_transcriber(options: argparse.Namespace, code: str) -> tuple[Choice, Transcriber]:
    from segmentation.stories import story_starts
    from transcription.languages import get_language
    from transcription.lm.builtin import builtin_model
    from transcription.lm.glossary import Glossary, read_glossary
    from transcription.lm.training import model_from_file
    from transcription.recognisers.catalogue import choose_recogniser
    from transcription.systems.evidence import Knowledge
    from transcription.transcriber import Transcriber

    language = get_language(code)
    generic, domain = (
        model_from_file(path, language) if path else None
        for path in (options.generic_text, options.domain_text)
    )
    names = read_glossary(options.glossary) if options.glossary else []
    if options.glossary and not names:
        raise TextError(f"{options.glossary} holds no names.")
    choice = choose_recogniser(code, options.model, Quality(options.quality))
    knowledge = Knowledge(
        language,
        choice.recogniser.weights_for(code),
        generic or builtin_model(language),
        domain,
        Glossary(names, language),
        partial(story_starts, language=language),
    )
    return choice, Transcriber(choice.recogniser, knowledge, options.system)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--quality",
        choices=[quality.value for quality in Quality],
        default=Quality.FAST,
        help="higher makes fewer errors, and takes longer (default: fast)",
    )
    parser.add_argument(
        "--model",
        metavar="ID",
        help="a hub id, a .nemo file or a Transformers folder; overrides --quality",
    )


def add_track_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--track",
        help="a track such as 2, a channel such as 1.2, or several such as 1+3 "
        "(default: all of the programme's speech)",
    )


def choose_sound(path: Path, track: str | None) -> tuple[Mix, list[str]]:
    """Return the channels to transcribe, and what the user should know about the file's sound."""
    from bnsite.core.notices import cut_short
    from transcription.audio.extent import extent_of
    from transcription.audio.mixing import Mix
    from transcription.audio.tracks import chosen_service, find_services

    used, *others = [chosen_service(path, track)] if track else find_services(path)
    notices = [
        f"Only {used.label} is transcribed. For the other speech, on {other.label}, "
        f"add --track {other.key}."
        for other in others
    ]
    return Mix(path, used.channels), [*notices, *filter(None, [cut_short(extent_of(path))])]


def print_notices(file: str, notices: list[str], found: Recognition) -> list[str]:
    """Print these notices and those of the recognition on stderr, and return them all."""
    from bnsite.core.formats import describe_gap
    from bnsite.core.notices import unheard_languages

    notices = [*notices, *filter(None, [unheard_languages(found.faults)])]
    if found.gaps:
        more = f", and {len(found.gaps) - 1} more such" if found.gaps[1:] else ""
        notices.append(f"{describe_gap(found.gaps[0])}{more}.")
    for notice in notices:
        print(f"{file}: {notice}", file=sys.stderr)
    return notices


@contextmanager
def progress_bar(name: str, duration: float | None) -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(desc=name, total=duration and round(duration), unit="s", leave=False) as bar:
        yield lambda seconds: bar.update(int(seconds) - bar.n)
