import pytest

from bnsite.archive.models import Recording
from tests.support.searching import search
from transcription.words import text_of

# A word a second: the stories start at 0, 10 and 20.
FERRY, PUFFINS, CUP = (" ".join(f"{word}{n}" for n in range(10)) for word in ("f", "p", "c"))


@pytest.fixture
def recording(transcribed):
    return transcribed(FERRY, PUFFINS, CUP)


@pytest.fixture
def edit(journalist, recording):
    def post(number, action, **fields):
        story = recording.stories.all()[number]
        data = {"story": story.pk, "action": action} | fields
        return journalist.post(f"/recordings/{recording.pk}/stories/", data, follow=True).text

    return post


def starts():
    return [story.start for story in Recording.objects.get().stories.all()]


@pytest.mark.parametrize(
    ("number", "action", "fields", "expected"),
    [
        (1, "split", {"at": 15}, [0, 10, 15, 20]),
        (1, "merge", {}, [0, 20]),
        (2, "merge", {}, [0, 10]),
        (1, "move", {"at": 8}, [0, 8, 20]),
        (1, "move", {"at": 18}, [0, 18, 20]),
    ],
)
def test_an_edit_changes_the_boundaries_and_loses_no_word(edit, number, action, fields, expected):
    edit(number, action, **fields)

    parts = Recording.objects.get().stories_with_words()
    assert starts() == expected
    assert " ".join(text_of(words) for _, words in parts) == f"{FERRY} {PUFFINS} {CUP}"


def test_edits_reach_search_at_once_and_are_kept_in_the_history(edit):
    edit(1, "rename", title="Seabirds <b>return</b>")
    page = edit(1, "split", at=15)

    assert [hit.story.title for hit in search("p2").page()] == ["Seabirds <b>return</b>"]
    assert search("seabirds").total == 1
    assert search("p7").page()[0].story.start == 15
    assert "Split at 0:15" in page
    assert "Seabirds &lt;b&gt;return" in page
    assert "journalist," in page


def test_edits_survive_a_run_that_finds_other_boundaries(edit, transcribed, recording):
    edit(1, "merge")
    edit(0, "rename", title="Islands")
    words = f"{FERRY} {PUFFINS} {CUP}".split()

    transcribed(
        *(" ".join(words[a:b]) for a, b in [(0, 5), (5, 21), (21, 26), (26, 30)]),
        recording=recording,
    )

    assert starts() == [0, 20, 26]
    assert recording.stories.first().title == "Islands"


def test_an_edit_from_a_page_that_is_out_of_date_changes_nothing(edit, journalist, recording):
    stale = recording.stories.all()[1].pk
    edit(1, "merge")

    data = {"story": stale, "action": "rename", "title": "Cup final"}
    page = journalist.post(f"/recordings/{recording.pk}/stories/", data, follow=True).text

    assert "You had typed “Cup final”" in page
    assert recording.story_edits.count() == 1


@pytest.mark.parametrize(
    ("number", "action", "at"), [(0, "merge", ""), (1, "split", 25), (2, "move", 3)]
)
def test_an_impossible_edit_is_explained(edit, number, action, at):
    assert "Nothing was saved" in edit(number, action, at=at)
    assert starts() == [0, 10, 20]
