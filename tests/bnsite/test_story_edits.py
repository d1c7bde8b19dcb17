import pytest

from bnsite.archive.models import AudioLabels
from bnsite.repeats.labelling import label_repeat
from bnsite.speakers.naming import renumber_namings
from tests.support.editing import fresh, history, reads, rescore, spoken, undo
from tests.support.searching import search

# A word a second: the stories start at 0, 10 and 20.
FERRY, PUFFINS, CUP = (" ".join(f"{word}{n}" for n in range(10)) for word in ("f", "p", "c"))
SAID = f"{FERRY} {PUFFINS} {CUP}"


@pytest.fixture
def recording(transcribed):
    return transcribed(FERRY, PUFFINS, CUP)


@pytest.fixture
def edit(journalist, recording):
    """Edit the story with this number, or one that a page still shows."""

    def post(story, action, **fields):
        story = recording.stories.all()[story] if isinstance(story, int) else story
        seen = {
            "start": story.start,
            "end": story.end,
            "was_title": story.title,
            "was_kind": story.kind,
        }
        data = {"story": story.pk, "action": action} | seen | fields
        return journalist.post(f"/recordings/{recording.pk}/stories/", data, follow=True).text

    return post


@pytest.fixture
def advert(recording):
    """One that airs from 10 to 14, and is not yet confirmed."""
    repeat = recording.collection.repeats.create(length=4)
    repeat.spots.create(recording=recording, start=10, end=14)
    return repeat


def stories(recording):
    """The first word of each, with whatever people have said of it."""
    return [
        " ".join(filter(None, (words[0].text, one.written_title, one.is_confirmed and one.kind)))
        for one, words in fresh(recording).stories_with_words()
    ]


def shifted(recording, firsts, shift=0.6):
    rescore(recording, spoken(SAID, start=shift, pace=1), firsts)


@pytest.mark.parametrize(
    ("number", "action", "fields", "expected"),
    [
        (1, "split", {"at": 15}, ["f0", "p0", "p5", "c0"]),
        (1, "split", {"at": 11}, ["f0", "p0", "p1", "c0"]),
        (1, "merge", {}, ["f0", "c0"]),
        (2, "merge", {}, ["f0", "p0"]),
        (1, "move", {"at": 8}, ["f0", "f8", "c0"]),
        (1, "move", {"at": 18}, ["f0", "p8", "c0"]),
        (1, "rename", {"title": "Birds"}, ["f0", "p0 Birds", "c0"]),
        (1, "label", {"kind": "advert"}, ["f0", "p0 advert", "c0"]),
    ],
)
class TestEachEdit:
    @pytest.fixture(autouse=True)
    def _made(self, edit, number, action, fields, expected):
        edit(number, action, **fields)

    def test_it_changes_the_stories_and_loses_no_word(self, recording, expected):
        assert stories(recording) == expected
        assert reads(recording).replace(" |", "") == SAID

    @pytest.mark.slow
    def test_it_stays_at_its_word_when_times_shift(self, recording, expected):
        shifted(recording, [0, 10, 20])

        assert stories(recording) == expected

    def test_it_can_be_undone(self, admin, recording):
        undo(admin, recording, "")

        assert stories(recording) == ["f0", "p0", "c0"]


def test_a_headline_reaches_search_at_once(edit):
    edit(1, "rename", title="Seabirds")

    assert search("seabirds").total == 1


def test_the_history_shows_a_headline_as_text(edit):
    assert "to “Seabirds &lt;b&gt;return" in edit(1, "rename", title="Seabirds <b>return</b>")


def test_a_headline_typed_before_a_split_is_kept(edit, recording):
    edit(1, "split", at=15, title="Birds")

    assert stories(recording) == ["f0", "p0 Birds", "p5", "c0"]


def test_a_headline_left_as_it_was_is_not_fixed_by_a_split(edit, recording):
    edit(1, "split", at=15, title=recording.stories.all()[1].title)

    assert stories(recording) == ["f0", "p0", "p5", "c0"]


def test_a_headline_outlives_its_first_word_and_a_neighbours_renaming(edit, admin, recording):
    edit(2, "label", kind="teaser", title="Cup")
    admin.post(f"/recordings/{recording.pk}/corrections/", {"start": 20, "end": 20.9, "text": ""})

    edit(1, "rename", title="Birds")

    assert stories(recording) == ["f0", "p0 Birds", "c1 Cup teaser"]


def test_a_headline_outlives_a_rescore_and_a_neighbours_renaming(edit, recording):
    edit(2, "label", kind="teaser", title="Cup")
    shifted(recording, [0, 10, 20], 0.2)

    edit(1, "rename", title="Birds")

    assert stories(recording) == ["f0", "p0 Birds", "c0 Cup teaser"]


@pytest.mark.parametrize(
    ("firsts", "expected"),
    [([0], ["f0", "p0 Birds"]), ([0, 11], ["f0", "p1 Birds"]), ([0, 10, 15], ["f0", "p0 Birds", "p5"])],
)  # fmt: skip
def test_a_headline_stays_with_its_story_among_other_boundaries(edit, recording, firsts, expected):
    edit(1, "rename", title="Birds")

    shifted(recording, firsts)

    assert stories(recording) == expected


@pytest.mark.parametrize("first", [14, 15, 16])
def test_both_parts_of_a_split_keep_their_headlines_when_its_start_is_lost(edit, recording, first):
    edit(1, "split", at=15, title="Ident")
    edit(2, "rename", title="Birds")

    shifted(recording, [0, first, 20])

    assert stories(recording) == ["f0", "p0 Ident", "p5 Birds", "c0"]


def test_a_label_hides_no_news_that_a_rescore_joins_to_it(edit, recording):
    edit(1, "label", kind="advert")

    shifted(recording, [0])

    assert stories(recording) == ["f0", "p0 advert", "c0"]


def test_a_split_takes_the_place_of_a_boundary_found_later_beside_it(edit, recording):
    edit(1, "split", at=15)

    shifted(recording, [0, 10, 16, 20])

    assert stories(recording) == ["f0", "p0", "p5", "c0"]


def test_a_merge_holds_when_the_boundary_is_found_a_word_away(edit, recording):
    edit(1, "merge")

    shifted(recording, [0, 11, 20])

    assert stories(recording) == ["f0", "c0"]


def test_a_headline_typed_before_a_merge_heads_the_merged_story(edit, recording):
    edit(0, "rename", title="First")

    edit(1, "merge", title="Both")

    assert stories(recording) == ["f0 Both", "c0"]


def test_news_that_is_merged_into_an_advert_is_not_hidden(edit, recording):
    edit(0, "label", kind="advert")

    edit(1, "merge")

    assert stories(recording) == ["f0", "c0"]


# Adverts


@pytest.mark.parametrize(
    ("action", "fields", "expected"),
    [
        ("rename", {"title": "Birds"}, ["f0", "p0 advert", "p4 Birds", "c0"]),
        ("label", {"kind": "story"}, ["f0", "p0 advert", "p4 story", "c0"]),
        ("merge", {}, ["f0", "p0 advert", "p4", "c0"]),
        ("split", {"at": 12}, ["f0", "p0 advert", "p2 advert", "p4", "c0"]),
    ],
)
def test_an_advert_is_hidden_within_an_edited_story(
    edit, advert, recording, action, fields, expected
):
    edit(1, action, **fields)

    label_repeat(advert, "advert")

    assert stories(recording) == expected


@pytest.mark.parametrize("number", [1, 2])
def test_an_advert_is_shown_again_in_or_beside_a_renamed_story(edit, advert, recording, number):
    label_repeat(advert, "advert")
    edit(number, "rename", title="Birds")

    label_repeat(advert, "rerun")

    assert stories(recording) == ["f0", "p0 Birds", "c0"]


def test_a_person_may_say_that_one_airing_is_a_story(edit, advert, recording):
    label_repeat(advert, "advert")

    edit(1, "label", kind="story")

    assert stories(recording) == ["f0", "p0 story", "p4", "c0"]


# Two people


def test_the_second_to_rename_a_story_is_told_and_keeps_what_was_typed(edit, recording):
    stale = recording.stories.all()[1]
    edit(1, "rename", title="Birds")

    page = edit(stale, "rename", title="Puffins")

    assert "Meanwhile someone renamed this story “Birds”. You had typed “Puffins”." in page
    assert stories(recording) == ["f0", "p0 Birds", "c0"]


def test_the_api_answers_two_renames_with_a_conflict(edit, admin, recording):
    stale = recording.stories.all()[1]
    edit(1, "rename", title="Birds")

    data = {"story": stale.pk, "action": "rename", "title": "Puffins", "was_title": stale.title}
    refusal = admin.post(f"/api/v1/recordings/{recording.pk}/story-edits/", data)

    assert refusal.status_code == 409
    assert refusal.json()["now"] == "Birds"


def test_a_split_from_an_old_page_keeps_a_colleagues_headline(edit, recording):
    stale = recording.stories.all()[1]
    edit(1, "rename", title="Birds")

    edit(stale, "split", at=15, title=stale.title)

    assert stories(recording) == ["f0", "p0 Birds", "p5", "c0"]


def test_the_second_to_label_a_story_is_told(edit, recording):
    stale = recording.stories.all()[1]
    edit(1, "label", kind="advert")

    assert "labelled this story as advert" in edit(stale, "label", kind="teaser")


def test_a_page_opened_before_a_rescore_renames_the_right_story(edit, recording):
    stale = recording.stories.all()[1]
    shifted(recording, [0, 10, 20])

    edit(stale, "rename", title="Birds")

    assert stories(recording) == ["f0", "p0 Birds", "c0"]


def test_a_story_that_was_merged_meanwhile_is_not_renamed(edit, recording):
    stale = recording.stories.all()[1]
    edit(1, "merge")

    assert "You had typed “Cup final”" in edit(stale, "rename", title="Cup final")
    assert recording.story_edits.count() == 1


@pytest.mark.parametrize(
    ("number", "action", "at"), [(0, "merge", ""), (1, "split", 25), (2, "move", 3)]
)
def test_an_impossible_edit_is_explained(edit, recording, number, action, at):
    assert "Nothing was saved" in edit(number, action, at=at)
    assert stories(recording) == ["f0", "p0", "c0"]


# Undoing


def test_undoing_a_merge_brings_back_both_headlines(edit, admin, recording):
    edit(0, "rename", title="Ferry")
    edit(1, "rename", title="Birds")
    edit(1, "merge")

    undo(admin, recording, "Merged")

    assert stories(recording) == ["f0 Ferry", "p0 Birds", "c0"]


def test_undoing_a_headline_leaves_a_later_label_and_move(edit, admin, recording):
    edit(1, "rename", title="Birds")
    edit(1, "label", kind="teaser")
    edit(1, "move", at=14)

    undo(admin, recording, "Renamed")

    assert stories(recording) == ["f0", "p4 teaser", "c0"]


def test_undoing_a_split_leaves_a_later_headline(edit, admin, recording):
    edit(1, "split", at=15)
    edit(2, "rename", title="Nests")

    undo(admin, recording, "Split")

    assert stories(recording) == ["f0", "p0 Nests", "c0"]


def test_an_undo_that_later_edits_override_says_so(edit, admin, recording):
    edit(1, "rename", title="Birds")
    edit(1, "rename", title="Puffins")

    undo(admin, recording, history(admin, recording)[-1]["summary"])

    assert "this changed nothing" in admin.get(recording.get_absolute_url()).text


# Voices


@pytest.fixture
def name(journalist, recording):
    AudioLabels.objects.create(recording=recording, stretches=[], turns=[[0, 30, 1]])
    recording.speakers.create(number=1)

    def post(name, **fields):
        data = {"number": 1, "name": name} | fields
        return journalist.post(f"/api/v1/recordings/{recording.pk}/speakers/", data)

    return post


def test_naming_a_voice_is_in_the_history(name, admin, recording):
    name("Anna Brask")

    (entry,) = history(admin, recording)
    assert entry["summary"] == "Named Speaker 1 “Anna Brask”"
    assert entry["author"] == "journalist"


def test_an_undone_name_leaves_search(name, admin, recording):
    name("Anna Brask")

    undo(admin, recording, "Named")

    assert search("speaker:brask").total == 0
    assert not recording.speakers.get().is_confirmed


@pytest.mark.parametrize(("undone", "left"), [("Named Speaker", "Jon"), ("Named Anna", "Anna")])
def test_undoing_one_of_two_names_leaves_the_other(name, admin, recording, undone, left):
    name("Anna")
    name("Jon")

    undo(admin, recording, undone)

    assert str(recording.speakers.get()) == left


def test_a_name_is_undone_on_its_own_voice_after_a_new_analysis(name, admin, recording):
    name("Anna")
    recording.speakers.update(number=2)
    renumber_namings(recording, {1: 2})

    undo(admin, recording, "Named")

    assert str(recording.speakers.get()) == "Speaker 2"


def test_the_second_to_name_a_voice_is_told(name):
    name("Anna")

    assert name("Jon", was="").status_code == 409
