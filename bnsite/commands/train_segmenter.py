"""Fit the fusion segmenter to English texts whose stories are known.

BNSITE_FUSION_WEIGHTS makes bnsite use the result in place of the weights that it ships with.
"""

import argparse
import json
from pathlib import Path

from transcription.errors import TextError


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bnsite train-segmenter", description=__doc__)
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help='lines of {"segments": [story, ...]}')
    add(
        "--articles", type=Path, metavar="FILE", help="JSON Lines of articles, to join as bulletins"
    )
    add("--output", type=Path, metavar="FILE.npz", required=True)
    options = parser.parse_args(arguments)
    if options.output.suffix != ".npz" or not options.output.parent.is_dir():
        parser.error("--output must be a .npz file in a folder that exists")

    from tqdm import tqdm

    from segmentation.embeddings import EMBEDDERS
    from segmentation.methods.fusion.segmenter import save_weights
    from segmentation.methods.fusion.training import example_of, train, training_texts
    from transcription.languages import get_language
    from transcription.lm.articles import read_articles

    try:
        bulletins = [bulletin for path in options.files for bulletin in _bulletins(path)]
        articles = [a.text for a in read_articles(options.articles)] if options.articles else []
    except TextError as error:
        parser.exit(1, f"{error}\n")
    texts, english = training_texts(bulletins, articles), get_language("en")
    ensembles = {
        family: train([example_of(t, english, family) for t in tqdm(texts, family, disable=None)])
        for family in EMBEDDERS
    }
    save_weights(ensembles, options.output)
    return 0


def _bulletins(path: Path) -> list[list[str]]:
    from transcription.lm.articles import read_lines

    bulletins = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            match json.loads(line) if line.strip() else None:
                case {"segments": [*stories]} if stories and all(map(str.strip, stories)):
                    bulletins.append(stories)
                case row if row is not None:
                    raise ValueError
        except (ValueError, TypeError):
            raise TextError(
                f'Line {number} of {path} is not {{"segments": [story, ...]}}.'
            ) from None
    if not bulletins:
        raise TextError(f"{path} holds no bulletins.")
    return bulletins
