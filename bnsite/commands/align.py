"""Give each word of a script or of captions the time at which it was said."""

import argparse
from dataclasses import replace
from pathlib import Path

from bnsite.commands.output import language_argument, run_on_each
from bnsite.commands.recognising import (
    add_model_options,
    add_track_option,
    choose_sound,
    load_transcriber,
    print_notices,
    progress_bar,
)
from bnsite.core.formats import FORMATS, Result
from transcription.errors import InputError, TextError


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bnsite align", description=__doc__)
    add = parser.add_argument
    add("media", metavar="MEDIA", help="audio or video")
    add("text", metavar="TEXT", type=Path, nargs="?", help="default: the media's own captions")
    add("--language", type=language_argument, help="a code such as en (default: detected)")
    add_model_options(parser)
    add_track_option(parser)
    formats = [name for name, own in FORMATS.items() if not own.needs_speakers]
    add("--format", choices=formats, default="txt", help="all but json leave unspoken words out")
    parser.set_defaults(system="greedy", generic_text=None, domain_text=None, glossary=None)
    options = parser.parse_intermixed_args(arguments)

    def work(file: str) -> str:
        from segmentation.reading import read_words
        from segmentation.stories import segment
        from transcription.audio.containers import stated_duration
        from transcription.formats.embedded import embedded_captions
        from transcription.language_id.detection import detect_language
        from transcription.transcripts.passages import open_gaps
        from transcription.transcripts.script_alignment import align_script
        from transcription.words import in_languages

        duration = stated_duration(path := Path(file))
        if options.text:
            try:
                script = read_words(options.text, options.language, duration).words
            except InputError as error:
                raise TextError(f"{options.text}: {error}.") from error
        elif own := embedded_captions(path, options.language):
            script = own.words()
        else:
            raise InputError("it has no track of text captions, so name a script")
        sound, notices = choose_sound(path, options.track)
        choice, transcriber = load_transcriber(
            options, options.language or detect_language(sound, options.model)
        )
        with progress_bar(path.name, duration) as progress:
            heard = transcriber.recognise(sound, progress)
        language = transcriber.knowledge.language
        found = align_script(script, heard.words, language)
        words = in_languages(found.words, heard.foreign)
        places = [n for n, spoken in enumerate(found.spoken) if spoken]
        said = [words[n] for n in places]
        heard.gaps = open_gaps(heard.gaps, said)
        result = Result(
            file,
            language.code,
            choice.model,
            "align",
            said,
            segment(said, language).stories,
            gaps=heard.gaps,
            notices=print_notices(file, notices, heard),
            revision=choice.revision,
        )
        if options.format == "json":
            stories = [
                replace(s, first_word=s.first_word and places[s.first_word]) for s in result.stories
            ]
            result = replace(result, words=words, stories=stories, spoken=found.spoken)
        return FORMATS[options.format].write(result)

    return run_on_each([options.media], work)
