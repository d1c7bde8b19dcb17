"""Edits as the first release stored them, in a database that is then migrated."""

import json

import pytest

from tests.support.site import bnsite

pytestmark = pytest.mark.slow

# A word a second. The machine's stories start at 0, 10, 20 and 30.
SCRIPT = """
import json
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from bnsite.archive.packing import pack_words
from transcription.words import Word, text_of

executor, last = MigrationExecutor(connection), ("archive", "0010_no_progress_fields")
executor.migrate([last])
old = executor.loader.project_state(last).apps
def make(model, **fields):
    return old.get_model("archive", model)._base_manager.create(**fields)

recording = make("Recording", collection=make("Collection", name="News"), language="en", duration=40)
words = pack_words([Word(f"w{n}", n, n + 1, 0.9) for n in range(40)])
recording.transcript = make("Transcript", recording=recording, words=words, language="en", settings={})
recording.save()
found = [[0, 1], [10, 0.9, ""], [20, 0.9, "", "story"], [30, 0.9]]
make("Segmentation", transcript=recording.transcript, boundaries=found)
for start, end, was, text in [
    (1, 2, "w1", "ferry"), (3, 5, "w3 w4", "w3 crew w4"), (7, 8, "w7", "w7"), (30, 31, "w30", ""),
]:
    make("Correction", recording=recording, start=start, end=end, was=was, text=text)
for boundaries, end, summary in [
    ([[30, "Cup", "teaser"]], None, "Renamed “W30” to “Cup”"),
    ([[0, "", ""], [5, "", ""]], 10, "Split at 0:05"),
    ([[10, "", ""]], 30, "Merged the story at 0:20 into the one before"),
    # After its first word was deleted, this erased the next story's headline and label.
    ([[10, "Birds", ""]], 31, "Renamed “W10” to “Birds”"),
]:
    make("StoryEdit", recording=recording, boundaries=boundaries, end=end, summary=summary)
for start, end, title in [(0, 5, ""), (5, 10, ""), (10, 30, "Birds"), (31, 40, "")]:
    make("Story", recording=recording, start=start, end=end, title=title, is_renamed=bool(title))
call_command("migrate", verbosity=0)

from django.contrib.auth.models import User
from bnsite.archive.edits.history import history
from bnsite.archive.models import Recording
from bnsite.archive.stories import redraw
from bnsite.workflows.edit import undo

def stories():
    parts = Recording.objects.get().stories_with_words()
    return [[words[0].text, story.written_title, story.kind] for story, words in parts]

recording = Recording.objects.get()
entries = history(recording)
seen = {"stories": stories(), "history": [entry.summary for entry in entries[::-1]]}
seen["words"] = [[w.text, w.end - w.start, w.origin] for w in recording.words[:9]]
redraw(recording)
seen["redrawn"] = stories()
undo(recording, User.objects.create_user("anna"), next(e.key for e in entries if "Merged" in e.summary))
print(json.dumps(seen | {"undone": stories()}))
"""
STORIES = [
    ["w0", "", "story"],
    ["w5", "", "story"],
    ["w10", "Birds", "story"],
    ["w31", "Cup", "teaser"],
]


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    script = f"exec({SCRIPT!r}, {{}})"
    return json.loads(bnsite(tmp_path_factory.mktemp("old"), "shell", "-v0", "-c", script).stdout)


def test_the_words_are_the_same(migrated):
    assert [text for text, _, _ in migrated["words"]] == "w0 ferry w2 w3 crew w4 w5 w6 w7".split()


def test_the_same_words_are_checked(migrated):
    checked = [text for text, _, origin in migrated["words"] if origin == "corrected"]
    assert checked == ["ferry", "w3", "crew", "w4", "w7"]


def test_a_word_that_had_no_time_has_some(migrated):
    assert min(length for _, length, _ in migrated["words"]) == 0.5


def test_the_stories_are_the_same_and_an_erased_headline_is_back(migrated):
    assert migrated["stories"] == STORIES


def test_the_converted_edits_draw_those_stories_again(migrated):
    assert migrated["redrawn"] == STORIES


def test_the_history_is_the_same(migrated):
    assert migrated["history"] == [
        "Corrected “w1” to “ferry”",
        "Corrected “w3 w4” to “w3 crew w4”",
        "Checked “w7”",
        "Corrected “w30” to “”",
        "Renamed “W30” to “Cup”",
        "Split at 0:05",
        "Merged the story at 0:20 into the one before",
        "Renamed “W10” to “Birds”",
    ]


def test_an_old_edit_can_be_undone_alone(migrated):
    assert migrated["undone"] == [*STORIES[:3], ["w20", "", "story"], STORIES[3]]
