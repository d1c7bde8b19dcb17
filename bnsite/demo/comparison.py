"""The demo's scripts as references, and a comparison on them."""

import json
from itertools import accumulate
from pathlib import Path

from bnsite.archive.file_matching import RecordingNames
from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.judgements import NamedFile, read_judged
from bnsite.evaluation.models import Reference
from bnsite.evaluation.plan import Plan, request_comparison
from bnsite.evaluation.references import Marks, keep, word_fields
from segmentation.methods import METHODS
from transcription.formats.scripts import Script, Utterance

# A small, open CTC model. Its scores go through NeMo's beam search.
NEMO_ROUTE = "facebook/wav2vec2-base-960h"
SYSTEMS = ["greedy", "generic", "domain", "rover", "time-rescoring", "trigram-oov"]


def add_comparison(demo: Collection, recordings: dict[str, Recording], material: Path) -> None:
    for name, stories in json.loads((material / "bulletins.json").read_text("utf-8")).items():
        script = Script(name, "txt", [Utterance([story["text"]]) for story in stories])
        words = word_fields(script, "", Reference.Purpose.EVALUATION)
        places: list[float] = list(accumulate(len(story["text"].split()) for story in stories[:-1]))
        keep(recordings[name], "", words, [Marks("", "w", places)])
    file = NamedFile(material / "queries.jsonl", "queries.jsonl")
    queries = read_judged(file, None, RecordingNames(demo))
    # The stories last only twenty seconds.
    plan = Plan(
        ["", NEMO_ROUTE], SYSTEMS, segmenters=list(METHODS), tolerance="2s", queries=queries
    )
    request_comparison(demo, "Two models, six systems and the segmenters", plan)
