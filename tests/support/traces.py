"""Look for what is left of something that was deleted."""

import json

import tantivy

from bnsite.search.index_files import SEGMENT_SUFFIXES


def traces_in_index(root, word):
    """Name the term dictionaries that have this word, and the files that no index reads any more.

    A dictionary does not spell its words out, so it is asked. It counts deleted documents too.
    """
    found = []
    for meta in root.glob("*/meta.json"):
        described = json.loads(meta.read_text())
        live = {segment["segment_id"].replace("-", "") for segment in described["segments"]}
        found += [
            path.name
            for path in meta.parent.iterdir()
            if path.suffix in SEGMENT_SUFFIXES and path.name.split(".")[0] not in live
        ]
        searcher = tantivy.Index.open(str(meta.parent)).searcher()
        fields = (field["name"] for field in described["schema"] if field["type"] == "text")
        found += [f"{meta.parent.name}: {name}" for name in fields if searcher.doc_freq(name, word)]
    return found
