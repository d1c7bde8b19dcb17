"""NeMo's batched beam search over the utterances of many chunks at once."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import torch

from transcription.audio import Samples
from transcription.lm.mixture import Mixture
from transcription.lm.weights import Weights
from transcription.recognisers.ctc.fusion import Fusion, token_models
from transcription.recognisers.ctc.output import CtcOutput
from transcription.recognisers.ctc.vocabulary import Vocabulary
from transcription.recognisers.output import Candidate, NBest, texts_of
from transcription.runtime.libraries import quiet_nemo

BEAM = 16
# No language model overturns a frame in which every token but the blank is this unlikely.
BLANK_THRESHOLD = -12


def beam_search(
    outputs: Sequence[CtcOutput], vocabulary: Vocabulary, mixture: Mixture, weights: Weights
) -> list[list[NBest]]:
    """Decode with a language model. Return the n-best list of each utterance of each output."""
    quiet_nemo()
    from nemo.collections.asr.parts.submodules.ctc_batched_beam_decoding import (
        BatchedBeamCTCComputer,
    )

    rows = [(output, *frames) for output in outputs for frames in output.utterances]
    reach = vocabulary.ngram_order - 1
    contexts = [
        (
            output.best_tokens(0, first)[-reach:],
            output.best_tokens(last, len(output.scores))[:reach],
        )
        for output, first, last in rows
    ]
    parts, lm_weight = token_models(mixture, vocabulary)
    computer = BatchedBeamCTCComputer(
        blank_index=vocabulary.blank,
        beam_size=BEAM,
        fusion_models=[Fusion(parts, vocabulary.blank, contexts)],
        fusion_models_alpha=[weights.search_model * lm_weight],
        beam_beta=weights.search_bonus * lm_weight,
        allow_cuda_graphs=False,
    )
    scores = _padded([_without_idle_frames(one.scores[first:last]) for one, first, last in rows])
    beams = computer(scores, torch.full([len(rows)], scores.shape[1]))
    found = (
        _candidates(nbest.n_best_hypotheses, *row)
        for nbest, row in zip(beams.to_nbest_hyps_list(score_norm=False), rows, strict=True)
    )
    return [list(islice(found, len(output.utterances))) for output in outputs]


def _without_idle_frames(scores: Samples) -> Samples:
    """Keep one frame of each run of sure blanks, which still separates doubled letters."""
    idle = scores[:, :-1].max(1) < BLANK_THRESHOLD
    return scores[~(idle & np.append(False, idle[:-1]))]


def _padded(rows: list[Samples]) -> torch.Tensor:
    """Pad with sure blanks: NeMo goes on scoring a row's frames past its stated length."""
    batch = np.full((len(rows), max(map(len, rows)), rows[0].shape[1]), -1e4, np.float32)
    batch[:, :, -1] = 0
    for padded, row in zip(batch, rows, strict=True):
        padded[: len(row)] = row
    return torch.from_numpy(batch)


def _candidates(hypotheses: list[Any], output: CtcOutput, first: int, last: int) -> NBest:
    distinct: dict[tuple[str, ...], Candidate] = {}
    for hypothesis in hypotheses:
        if path := output.align_tokens(hypothesis.y_sequence.tolist(), first, last):
            distinct.setdefault(texts_of(path), Candidate(path, float(hypothesis.score)))
    return list(distinct.values())
