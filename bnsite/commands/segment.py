"""Split plain text, captions or `transcribe` output into stories."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bnsite.commands.output import language_argument, run_on_each, under_its_name
from bnsite.core.formats import stories_as_text
from segmentation.methods import DEFAULT_METHOD, METHODS

if TYPE_CHECKING:
    from segmentation.stories import Segmentation
    from transcription.languages import Language
    from transcription.words import Hypothesis


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bnsite segment", description=__doc__)
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE")
    add("--language", type=language_argument, help="a code such as en (default: guessed)")
    add("--method", choices=METHODS, help=f"default: {DEFAULT_METHOD}")
    add("--details", action="store_true", help="add keywords, names and noun clusters to the JSON")
    add("--format", choices=["json", "txt"], default="txt")
    options = parser.parse_intermixed_args(arguments)

    def work(file: str) -> str:
        from segmentation.reading import guess_language, read_words
        from segmentation.stories import segment
        from transcription.languages import get_language

        read = read_words(Path(file), options.language)
        language = get_language(options.language or read.language or guess_language(read.words))
        found = segment(read.words, language, options.method)
        if options.format == "txt":
            return under_its_name(stories_as_text(found.stories, read.words), file, options.files)
        result: dict[str, Any] = {"file": file, "language": language.code, "method": found.method}
        stories = [asdict(story) for story in found.stories]
        if options.details:
            result |= _add_details(stories, found, read.words, language)
        if not (read.words and read.words[-1].end):
            stories = [{k: v for k, v in s.items() if k not in ("start", "end")} for s in stories]
        return json.dumps(result | {"stories": stories})

    return run_on_each(options.files, work)


def _add_details(
    stories: list[dict[str, Any]], found: Segmentation, words: Hypothesis, language: Language
) -> dict[str, Any]:
    """Add to each story, and return what belongs to the whole text."""
    from segmentation.keywords import keywords
    from segmentation.names import find_mentions, names_by_kind

    mentions = find_mentions(found.sentences, language)
    for story in stories:
        own = range(story["first_word"], story["first_word"] + story["word_count"])
        story["keywords"] = keywords(words[own.start : own.stop], language)
        story["names"] = names_by_kind(mention for mention in mentions if mention.word in own)
    return {"nouns": [asdict(cluster) for cluster in found.noun_clusters]}
