"""The index's files lose what is purged, and mend themselves."""

import os
import subprocess
import sys

import numpy as np
import pytest
from django.core.management import call_command

from bnsite.archive.packing import pack_vector
from bnsite.archive.revisions import log_changes
from bnsite.search import index
from bnsite.search.models import Embedding
from bnsite.workflows import bin
from segmentation.embeddings import WIDTH, family_of
from tests.support.searching import search
from tests.support.traces import traces_in_index

MARKER = "zqxjkvw"
VECTOR = np.full(WIDTH, 0.125, np.float32)


def files_with(needle):
    every = (path for path in index.folder().parent.rglob("*") if path.is_file())
    return [path.name for path in every if needle in path.read_bytes()]


def traces(word):
    return traces_in_index(index.folder().parent, word) + files_with(word.encode())


def purge(recording):
    bin.discard(recording)
    index.catch_up()
    bin.purge([recording])


@pytest.fixture
def marked(transcribed):
    """A recording with a vector, in one segment with five others."""
    for _ in range(5):
        transcribed("Storm at sea.")
    recording = transcribed(f"The {MARKER} sank.")
    Embedding.objects.create(story=recording.stories.get(), vector=pack_vector(VECTOR))
    index.catch_up()
    assert traces(MARKER)
    assert files_with(VECTOR.tobytes())
    return recording


def test_purged_words_and_vectors_leave_the_files(marked, monkeypatch):
    monkeypatch.setattr(index, "SCRUBBED_AT_ONCE", 1)

    purge(marked)
    while index.scrub():
        assert search("storm").total == 5

    assert traces(MARKER) == []
    assert files_with(VECTOR.tobytes()) == []
    assert search("storm").total == 5


def test_a_story_that_comes_during_a_scrub_is_found_at_once(marked, transcribed, monkeypatch):
    monkeypatch.setattr(index, "SCRUBBED_AT_ONCE", 1)
    purge(marked)
    assert index.scrub()

    transcribed("Comet in sight.")

    assert search("comet").total == 1
    assert index.is_scrubbing()


def test_files_that_another_process_wrote_are_deleted_too(marked):
    index.searcher()
    add = (
        "import sys, tantivy\n"
        "index = tantivy.Index.open(sys.argv[1])\n"
        "grams = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw()).build()\n"
        "for name in ('grams', 'terms'): index.register_tokenizer(name, grams)\n"
        "with index.writer() as writer: writer.add_document(tantivy.Document(title='stray'))"
    )
    subprocess.run([sys.executable, "-c", add, index.folder()], check=True)
    assert traces("stray")

    index.rebuild()

    assert traces("stray") == []


def test_an_earlier_versions_folder_is_deleted(marked, monkeypatch):
    bin.discard(marked)
    monkeypatch.setattr(index, "VERSION", index.VERSION + 1)

    index.catch_up()

    assert traces(MARKER) == []


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def empty(path):
    os.truncate(path, 0)


@pytest.mark.parametrize("damage", [cut, empty, os.remove])
def test_any_damaged_file_is_built_again_under_an_open_index(marked, damage):
    kinds = {path.suffix for path in index.folder().glob("[!.]*")} - {".lock", ".json"}
    for pattern in ["meta.json", "state.json", ".managed.json", *(f"*{kind}" for kind in kinds)]:
        assert search("storm").total == 5
        damage(max(index.folder().glob(pattern), key=lambda path: path.stat().st_size))

        assert search('"storm at sea"').total == 5, pattern
        _, cosines = index.vectors(family_of("en")).cosines(VECTOR)
        assert cosines.tolist() == [VECTOR @ VECTOR], pattern
        log_changes([marked.pk])


@pytest.mark.parametrize("pattern", ["meta.json", "*.term", "*.store"])
def test_reindex_mends_files_that_were_overwritten(marked, pattern, capsys):
    for path in index.folder().glob(pattern):
        path.write_bytes(bytes(path.stat().st_size))

    call_command("reindex")

    assert "Indexed 6 stories" in capsys.readouterr().out
    assert search("storm").page()[0].snippets
