"""Fit the fusion segmenter to English texts whose stories are known.

BNSITE_FUSION_WEIGHTS makes bnsite use the result in place of the weights that it ships with.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from segmentation.kinds import Kind
from transcription.errors import TextError

KINDS = {kind.value: kind for kind in Kind} | {"continuity": Kind.IDENT}
Row = tuple[list[str], list[str] | None]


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
    from segmentation.methods.fusion.kind_training import labelled_texts, train_kinds
    from segmentation.methods.fusion.training import Example, example_of, train, training_texts
    from segmentation.methods.fusion.weights import save_weights
    from transcription.languages import get_language
    from transcription.lm.articles import read_articles

    try:
        rows = [row for path in options.files for row in _rows(path)]
        articles = [a.text for a in read_articles(options.articles)] if options.articles else []
    except TextError as error:
        parser.exit(1, f"{error}\n")
    bulletins = [texts for texts, kinds in rows if not kinds] or [texts for texts, _ in rows]
    programmes = [programme_of(texts, kinds) for texts, kinds in rows if kinds]

    def examples(texts: list[list[str]], family: str) -> list[Example]:
        return [
            example_of(t, get_language("en"), family) for t in tqdm(texts, family, disable=None)
        ]

    ensembles = {}
    for family in EMBEDDERS:
        ensembles[family] = train(examples(training_texts(bulletins, articles), family))
        if programmes:
            labelled = labelled_texts(programmes, articles)
            texts = [[text for text, _ in one] for one in labelled]
            ensembles[f"{family} kinds"] = train_kinds(examples(texts, family), labelled)
    save_weights(ensembles, options.output)
    return 0


def programme_of(texts: list[str], kinds: list[str]) -> list[tuple[str, Kind | None]]:
    return [(text, KINDS.get(kind.lower())) for text, kind in zip(texts, kinds, strict=True)]


def _rows(path: Path) -> list[Row]:
    from transcription.lm.articles import read_lines

    rows: list[Row] = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            match row := json.loads(line) if line.strip() else None:
                case {"segments": [*texts], **rest} if texts and all(map(str.strip, texts)):
                    kinds: Any = rest.get("kinds")
                    if kinds:
                        programme_of(texts, kinds)
                    rows.append((texts, kinds))
                case _ if row is not None:
                    raise ValueError
        except ValueError, TypeError, AttributeError:
            raise TextError(
                f'Line {number} of {path} is not {{"segments": [story, ...]}}, with or '
                f'without as many "kinds".'
            ) from None
    if not rows:
        raise TextError(f"{path} holds no bulletins.")
    return rows
