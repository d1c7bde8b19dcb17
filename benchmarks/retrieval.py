"""MRR@10 of `bnsite search` and of Tantivy's stemmed BM25, on recognised passages."""

import os
import re
import sys
import tempfile

import numpy as np
import tantivy

from benchmarks.common import options, rows, run

BNSITE = (sys.executable, "-m", "bnsite")


def bm25_run(documents, queries):
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw")
    schema.add_text_field("text", tokenizer_name="en_stem")
    index = tantivy.Index(schema.build())
    with index.writer() as writer:
        for document in documents:
            writer.add_document(tantivy.Document(**document))
    index.reload()
    searcher = index.searcher()
    for query in queries:
        parsed = index.parse_query(" ".join(re.findall(r"\w+", query["text"].lower())), ["text"])
        yield query["id"], [searcher.doc(at)["id"][0] for _, at in searcher.search(parsed, 10).hits]


def reciprocal_ranks(queries, found):
    return np.array(
        [
            next(
                (
                    1 / n
                    for n, id in enumerate(found.get(q["id"], [])[:10], 1)
                    if id in q["relevant"]
                ),
                0,
            )
            for q in queries
        ]
    )


def main():
    folder = options(__doc__).data / "retrieval"
    queries = rows(folder / "queries.jsonl")
    # The three weights were fitted on the questions about every second article.
    held_out = np.array([int(re.search(r"\d+", q["relevant"][0])[0]) % 4 != 0 for q in queries])
    for path in sorted(folder.glob("documents-*.jsonl")):
        with tempfile.TemporaryDirectory() as os.environ["BNSITE_DATA"]:
            imported = run(*BNSITE, "import", path, "--collection", "test", "--wait")
            searched = run(
                *BNSITE,
                "search",
                "--queries",
                folder / "queries.jsonl",
                "--collection",
                "test",
                "--format",
                "trec",
            )
        found = {}
        for line in searched.output.splitlines():
            found.setdefault(line.split()[0], []).append(line.split()[2])
        ours, peer = (
            reciprocal_ranks(queries, r) for r in (found, dict(bm25_run(rows(path), queries)))
        )
        print(f"{path.name}: import {imported.seconds:.1f} s, search {searched.seconds:.1f} s")
        for name, part in (("held out", held_out), ("all", slice(None))):
            a, b = ours[part].mean(), peer[part].mean()
            print(f"  {name} ({len(ours[part])}): bnsite {a:.3f}, BM25 {b:.3f}, gain {a - b:+.3f}")


if __name__ == "__main__":
    main()
