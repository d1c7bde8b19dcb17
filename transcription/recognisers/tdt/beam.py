"""NeMo's batched transducer search (malsd_batch) over the utterances of many chunks."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from transcription.lm.mixture import Mixture
from transcription.lm.weights import Weights
from transcription.recognisers.ctc.fusion import Context, Fusion, token_models
from transcription.recognisers.output import Candidate, NBest, acoustic_score, texts_of
from transcription.recognisers.tdt.nemo_modules import JointModule, PredictionTree
from transcription.recognisers.tdt.output import TdtOutput
from transcription.recognisers.tdt.transducer import MOST_TOKENS_IN_FRAME, Step, Transducer
from transcription.runtime.libraries import quiet_nemo

BEAM = 8
# A search lasts as long as its longest row, so utterances of like length go together.
ROWS = 12

# Tokens and blanks, each with the frames that it moves on.
Moves = list[tuple[int, int]]


class Utterance(NamedTuple):
    output: TdtOutput
    steps: slice

    @property
    def frames(self) -> range:
        return self.output.frames_of(self.steps)

    def context(self, reach: int) -> Context:
        before, after = slice(self.steps.start), slice(self.steps.stop, None)
        return self.output.tokens(before)[-reach:], self.output.tokens(after)[:reach]


def beam_search(
    outputs: Sequence[TdtOutput], model: Transducer, mixture: Mixture, weights: Weights
) -> list[list[NBest]]:
    """Decode with a language model. Return the n-best list of each utterance of each output."""
    rows = [Utterance(output, steps) for output in outputs for steps in output.utterances]
    order = sorted(range(len(rows)), key=lambda n: len(rows[n].frames))
    found: dict[int, NBest] = {}
    for at in range(0, len(rows), ROWS):
        group = order[at : at + ROWS]
        lists = _search([rows[n] for n in group], model, mixture, weights)
        found.update(zip(group, lists, strict=True))
    in_order = (found[n] for n in range(len(rows)))
    return [list(islice(in_order, len(output.utterances))) for output in outputs]


def _search(
    rows: Sequence[Utterance], model: Transducer, mixture: Mixture, weights: Weights
) -> Iterator[NBest]:
    vocabulary = model.vocabulary
    parts, lm_weight = token_models(mixture, vocabulary)
    contexts = [row.context(vocabulary.ngram_order - 1) for row in rows]
    fusion = Fusion(parts, model.blank, contexts)
    tree = PredictionTree(model, [row.output.prediction_before(row.steps) for row in rows])
    beams = _beams(rows, model, tree, fusion, weights.search_model * lm_weight)
    for root, (row, beam) in enumerate(zip(rows, beams, strict=True)):
        ranked: NBest = []
        # The beam can lose the greedy path. NeMo's scores are not used, since they leave out the
        # tokens that follow and do not say what each word cost.
        for steps in [row.output.steps[row.steps], *_scored(beam, row, model, tree, root)]:
            tokens = [step.token for step in steps if step.token != model.blank]
            # Any other would add to the last word of the utterance before.
            if not ranked or not row.steps.start or vocabulary.starts_word(tokens):
                path = row.output.path(steps, row.steps)
                language = weights.search_model * fusion.score(root, tokens)
                language += weights.search_bonus * len(tokens)
                ranked.append(Candidate(path, acoustic_score(path) + lm_weight * language))
        distinct: dict[tuple[str, ...], Candidate] = {}
        for candidate in sorted(ranked, key=lambda candidate: -candidate.score):
            distinct.setdefault(texts_of(candidate.path), candidate)
        yield list(distinct.values())


def _beams(
    rows: Sequence[Utterance], model: Transducer, tree: PredictionTree, fusion: Fusion, alpha: float
) -> list[list[Moves]]:
    quiet_nemo()
    from nemo.collections.asr.parts.submodules.tdt_malsd_batched_computer import (
        ModifiedALSDBatchedTDTComputer,
    )

    computer = ModifiedALSDBatchedTDTComputer(
        tree,
        JointModule(model),
        model.durations,
        blank_index=model.blank,
        beam_size=BEAM,
        max_symbols_per_step=MOST_TOKENS_IN_FRAME,
        fusion_models=[fusion],
        fusion_models_alpha=[alpha],
    )
    frames: list[Tensor] = [torch.from_numpy(row.output.frames[row.frames]) for row in rows]
    found, _ = computer(pad_sequence(frames, batch_first=True), torch.tensor([*map(len, frames)]))
    return _moves(found)


def _moves(found: Any) -> list[list[Moves]]:
    """Read NeMo's hypotheses with their blanks, which its own lists leave out."""
    found.flatten_sort_(score_norm=False)
    length = int(found.current_lengths_wb.max())
    moves = torch.stack([found.transcript_wb, found.token_durations], -1)[:, :, :length]
    return [
        [[(token, move) for token, move in one if token >= 0] for one in beam[is_alive].tolist()]
        for beam, is_alive in zip(moves, found.scores.isfinite(), strict=True)
    ]


def _scored(
    beam: list[Moves], row: Utterance, model: Transducer, tree: PredictionTree, root: int
) -> list[list[Step]]:
    """Score each step of each hypothesis. Most are shared, and are worked out once."""
    places: dict[tuple[int, int], int] = {}
    paths = []
    for moves in beam:
        frame, node, path = row.frames.start, root, []
        for token, duration in moves:
            path.append((places.setdefault((frame, node), len(places)), frame, token, duration))
            frame, (node,) = frame + duration, tree.children([node], [token])
        paths.append(path)
    frames, nodes = np.array(list(places)).T
    scores = model.scores(row.output.frames[frames], tree.outputs(nodes.tolist()))
    return [[model.step(scores, *step) for step in path] for path in paths]
