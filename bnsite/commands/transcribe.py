"""Turn recordings into timed words and stories."""

import argparse
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from bnsite.commands.output import language_argument, run_on_each, under_its_name
from bnsite.commands.recognising import (
    add_model_options,
    add_track_option,
    choose_sound,
    load_transcriber,
    print_notices,
    progress_bar,
)
from bnsite.core.formats import FORMATS, Result
from transcription.errors import InputError
from transcription.systems.table import SYSTEMS

if TYPE_CHECKING:
    from transcription.audio.mixing import Mix
    from transcription.recognition import Recognition
    from transcription.transcriber import Progress, Transcriber
    from transcription.words import Seconds


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bnsite transcribe", description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE", help="audio or video")
    add = parser.add_argument
    add("--language", type=language_argument, help="a code such as en (default: detected)")
    add_model_options(parser)
    add("--system", choices=SYSTEMS, help="default: the best for the text that is given")
    add("--generic-text", type=Path, metavar="FILE", help="general text, gzipped or not")
    add("--domain-text", type=Path, metavar="FILE", help="news text, gzipped or not")
    add("--glossary", type=Path, metavar="FILE", help="names, one a line")
    add_track_option(parser)
    add("--speakers", action="store_true", help="say who spoke each word")
    add("--format", choices=FORMATS, default="txt")
    add("--output", type=Path, metavar="FOLDER", help="write a file for each, and print its name")
    options = parser.parse_intermixed_args(arguments)
    options.speakers |= FORMATS[options.format].needs_speakers
    if options.output and not options.output.is_dir():
        parser.error("--output must be a folder that exists")
    if len(options.files) > 1 and not (options.output or FORMATS[options.format].joins):
        parser.error(f"several recordings as {options.format} need --output")
    if options.system and "domain" in SYSTEMS[options.system].needs and not options.domain_text:
        parser.error(f"the {options.system} system needs --domain-text")
    transcriber_for = cache(partial(load_transcriber, options))

    def work(file: str) -> str:
        from segmentation.stories import segment
        from transcription.audio.containers import stated_duration
        from transcription.diarisation.introductions import introductions
        from transcription.language_id.detection import detect_language

        path = Path(file)
        target = options.output and options.output / f"{path.stem}.{options.format}"
        if target and target.exists():
            raise InputError(f"{target} is already there")
        duration = stated_duration(path)
        sound, notices = choose_sound(path, options.track)
        choice, transcriber = transcriber_for(
            options.language or detect_language(sound, options.model)
        )
        with progress_bar(path.name, duration) as progress:
            if options.speakers:
                found, numbers, events = _with_speakers(transcriber, sound, progress)
            else:
                found, numbers, events = transcriber.recognise(sound, progress), [], {}
        language, words = transcriber.knowledge.language, found.words
        stories = segment(words, language, events=events).stories
        result = Result(
            file,
            language.code,
            choice.model,
            transcriber.system,
            words,
            stories,
            [f"Speaker {number}" for number in numbers],
            gaps=found.gaps,
            notices=print_notices(file, notices, found),
            revision=choice.revision,
            introductions={
                f"Speaker {number}": one
                for number, one in introductions(words, numbers, language).items()
            },
        )
        text = FORMATS[options.format].write(result)
        if target:
            target.write_text(f"{text}\n", "utf-8")
            return str(target)
        return under_its_name(text, file, options.files) if options.format == "txt" else text

    return run_on_each(options.files, work)


def _with_speakers(
    transcriber: Transcriber, sound: Mix, progress: Progress | None
) -> tuple[Recognition, list[int], dict[str, list[Seconds]]]:
    from transcription.diarisation.speaker_encoders import speaker_encoder
    from transcription.diarisation.turns import sentence_times, speakers_of
    from transcription.sounds.analyser import AudioAnalyser, events_in

    listener = AudioAnalyser(speaker_encoder())
    found = transcriber.recognise(sound, progress, listener)
    language = transcriber.knowledge.language
    heard = listener.finish(sound, sentence_times(found.words, language))
    numbers = speakers_of(found.words, heard.speakers.turns, language)
    return found, numbers, events_in(heard.stretches, heard.speakers.turns)
