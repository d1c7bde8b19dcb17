"""Look for what is left of something that was deleted."""

import io
import json
import re
import zipfile
import zlib
from contextlib import suppress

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
        (index := tantivy.Index.open(str(meta.parent))).config_reader("manual")
        searcher = index.searcher()
        fields = (field["name"] for field in described["schema"] if field["type"] == "text")
        found += [f"{meta.parent.name}: {name}" for name in fields if searcher.doc_freq(name, word)]
    return found


def samples_of(content):
    """Return some runs of a file's or a value's bytes, varied enough to occur nowhere else."""
    runs = (content[len(content) * n // 8 :][:40] for n in range(2, 7))
    return [run for run in runs if len(set(run)) > 8]


def unpacked(content):
    """Yield some bytes, and all that is packed or compressed in them."""
    yield content
    if content.startswith(b"PK\3\4"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from unpacked(archive.read(name))
    # Wherever a zlib stream starts, as in one of SQLite's free pages. It may be cut off.
    for start in re.finditer(b"\x78[\x01\x5e\x9c\xda]", content):
        with suppress(zlib.error):
            yield zlib.decompressobj().decompress(content[start.start() : start.start() + 500])


def traces_in(places, words, runs):
    """Name each of the (name, content) that holds one of these words or runs of bytes."""
    spelt = [word.encode() for word in words]
    return sorted(
        {
            name
            for name, content in places
            if any(run in content for run in runs)
            or any(word in part for part in map(bytes.lower, unpacked(content)) for word in spelt)
            or any(word in name.lower() for word in words)
        }
    )
