"""Turn recordings into timed words and stories."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from bnsite.commands.output import language_argument, run_on_each, under_its_name
from bnsite.formats import FORMATS, Result
from transcription.errors import InputError, TextError
from transcription.systems.table import SYSTEMS

if TYPE_CHECKING:
    from transcription.transcriber import Progress, Transcriber


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bnsite transcribe", description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE", help="audio or video")
    add = parser.add_argument
    add("--language", type=language_argument, help="a code such as en (default: detected)")
    add("--model", metavar="ID", help="a hub id, a .nemo file or a Transformers folder")
    add("--system", choices=SYSTEMS, help="default: the best for the text that is given")
    add("--generic-text", type=Path, metavar="FILE", help="general text, gzipped or not")
    add("--domain-text", type=Path, metavar="FILE", help="news text, gzipped or not")
    add("--glossary", type=Path, metavar="FILE", help="names, one a line")
    add("--format", choices=FORMATS, default="txt")
    add("--output", type=Path, metavar="FOLDER", help="write a file for each, and print its name")
    options = parser.parse_intermixed_args(arguments)
    if options.output and not options.output.is_dir():
        parser.error("--output must be a folder that exists")
    if len(options.files) > 1 and not (options.output or FORMATS[options.format].joins):
        parser.error(f"several recordings as {options.format} need --output")
    if options.system and "domain" in SYSTEMS[options.system].needs and not options.domain_text:
        parser.error(f"the {options.system} system needs --domain-text")
    transcriber_for = cache(partial(_transcriber, options))

    def work(file: str) -> str:
        from segmentation.stories import segment
        from transcription.audio import stated_duration
        from transcription.detection import detect_language

        path = Path(file)
        target = options.output and options.output / f"{path.stem}.{options.format}"
        if target and target.exists():
            raise InputError(f"{target} is already there")
        duration = stated_duration(path)
        model, transcriber = transcriber_for(
            options.language or detect_language(path, options.model)
        )
        with _progress_bar(path.name, duration) as progress:
            words = transcriber.transcribe(path, progress)
        language = transcriber.knowledge.language
        stories = segment(words, language).stories
        result = Result(file, language.code, model, transcriber.system, words, stories)
        text = FORMATS[options.format].write(result)
        if target:
            target.write_text(f"{text}\n", "utf-8")
            return str(target)
        return under_its_name(text, file, options.files) if options.format == "txt" else text

    return run_on_each(options.files, work)


def _transcriber(options: argparse.Namespace, code: str) -> "tuple[str, Transcriber]":
    from segmentation.stories import story_starts
    from transcription.glossary import Glossary, parse_glossary
    from transcription.languages import get_language
    from transcription.lm.articles import read_lines
    from transcription.lm.builtin import builtin_model
    from transcription.lm.training import model_from_file
    from transcription.recognisers.catalogue import choose_recogniser
    from transcription.systems.evidence import Knowledge
    from transcription.transcriber import Transcriber

    language = get_language(code)
    generic, domain = (
        model_from_file(path, language) if path else None
        for path in (options.generic_text, options.domain_text)
    )
    names = (
        parse_glossary(read_lines(options.glossary), options.glossary) if options.glossary else []
    )
    if options.glossary and not names:
        raise TextError(f"{options.glossary} holds no names.")
    choice = choose_recogniser(code, options.model)
    knowledge = Knowledge(
        language,
        choice.recogniser.weights,
        generic or builtin_model(language),
        domain,
        Glossary(names, language),
        partial(story_starts, language=language),
    )
    return choice.model, Transcriber(choice.recogniser, knowledge, options.system)


@contextmanager
def _progress_bar(name: str, duration: float | None) -> "Iterator[Progress | None]":
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(desc=name, total=duration and round(duration), unit="s", leave=False) as bar:
        yield lambda seconds: bar.update(int(seconds) - bar.n)
