"""Train the fusion segmenter's shipped weights again, from the benchmarks' data."""

import json
import tempfile

from benchmarks.common import options
from benchmarks.stories import LATER_VOA, invented_breaks, voa_with_kinds
from bnsite.commands import train_segmenter
from segmentation.methods.fusion.weights import SHIPPED

data = options(__doc__).data
voa = voa_with_kinds(data)[:LATER_VOA]
with tempfile.NamedTemporaryFile("w") as file:
    for row in [*({"segments": row["segments"]} for row in voa), *voa, *invented_breaks(data)]:
        print(json.dumps(row), file=file, flush=True)
    files = data / "stories/cnn-stories.jsonl", data / "stories/cnn-programmes.jsonl", file.name
    rest = "--articles", data / "text/en-bbc.jsonl.gz", "--output", SHIPPED
    train_segmenter.main([*map(str, (*files, *rest))])
