import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnsite.archive.edits.anchors import Anchor
from bnsite.archive.edits.merging import merge
from bnsite.archive.models import AudioLabels, Recording
from bnsite.archive.packing import unpack_words
from bnsite.evaluation.held_out import corrected_recordings
from tests.support.editing import fresh, history, reads, rescore, spoken, undo
from tests.support.searching import search
from transcription.words import Origin, text_of

SAID = "The ring banished in the fifth of 2 nights."
OTHER = "Puffins nest here."
WORDS = spoken(f"{SAID} {OTHER}", start=1)


@pytest.fixture
def recording(transcribed):
    recording = transcribed(SAID, OTHER)
    rescore(recording, WORDS, [0, 9])
    return recording


@pytest.fixture
def correct(journalist, recording):
    """Type over the first story, or other words, as a page that was opened at first would."""

    def post(text, first=0, last=9, words=WORDS, **fields):
        seen = Anchor.around(words, first, last)
        data = {"start": seen.start, "end": seen.end, "was": text_of(seen.words), "text": text}
        data["seen"] = json.dumps(seen.to_json())
        return journalist.post(f"/recordings/{recording.pk}/corrections/", data | fields)

    return post


@pytest.fixture
def correct_by_api(journalist, recording):
    def post(text, **fields):
        data = {"start": WORDS[0].start, "end": WORDS[8].end, "was": SAID, "text": text} | fields
        return journalist.post(f"/api/v1/recordings/{recording.pk}/corrections/", data)

    return post


@pytest.fixture(params=["correct", "correct_by_api"])
def either(request):
    return request.getfixturevalue(request.param)


def first_story(recording):
    return reads(recording).split(" | ")[0]


def word(recording, text):
    return next(one for one in fresh(recording).words if one.text == text)


def save_again(correct, refusal):
    answer = refusal.json()
    return correct(answer["merged"], seen=json.dumps(answer["seen"]))


def test_a_correction_reaches_search_at_once(correct):
    correct(SAID.replace("banished", "vanished"))

    assert search("vanished").total == 1


def test_a_correction_leaves_the_machines_words_alone(correct, recording):
    correct(SAID.replace("banished", "vanished"))

    assert text_of(unpack_words(fresh(recording).transcript.words)) == f"{SAID} {OTHER}"


def test_a_correction_keeps_the_rows_of_the_stories(correct, recording):
    stories = list(recording.stories.all())

    correct(SAID.replace("banished", "vanished"))

    assert list(recording.stories.all()) == stories


# Two people


@pytest.mark.parametrize("checked", [False, True])
def test_the_same_fix_by_two_people_is_no_conflict(either, recording, checked):
    either("The ring vanished in the theft of 2 nights.")

    either("The ring vanished in the fifth of two nights.", checked=checked)

    assert first_story(recording) == "The ring vanished in the theft of two nights."


@pytest.mark.parametrize("typed", [f"{SAID} Really.", f"Now {SAID}", SAID.replace("of", "of the")])
def test_the_same_word_added_by_two_people_is_there_once(either, recording, typed):
    either(typed)

    either(typed)

    assert first_story(recording) == typed


def test_two_people_may_change_neighbouring_words(correct, recording):
    correct(SAID.replace("ring", "king"))

    correct(SAID.replace("banished", "vanished at last"))

    assert first_story(recording).startswith("The king vanished at last in")


def test_the_second_to_change_a_word_is_shown_both_changes(either):
    either("The ring vanished in the theft of 2 nights.")

    refusal = either("The ring varnished in the fifth of two nights.")

    assert refusal.status_code == 409
    assert refusal.json()["now"] == "The ring vanished in the theft of 2 nights."
    assert refusal.json()["merged"] == "The ring varnished in the theft of two nights."


def test_a_clash_over_neighbouring_words_is_told_as_one(correct):
    correct("rings", 1, 3)

    error = correct("vanished", 1, 3).json()["error"]

    assert error == "Meanwhile someone typed “rings” where you have “vanished”."


def test_saving_again_keeps_a_colleagues_other_fixes(correct, recording):
    correct("The ring vanished in the theft of 2 nights.")

    save_again(correct, correct("The ring varnished in the fifth of two nights."))

    assert first_story(recording) == "The ring varnished in the theft of two nights."


def test_a_word_that_a_colleague_deleted_can_be_saved_again(correct, recording):
    correct("", 2, 3)

    save_again(correct, correct("vanished", 2, 3))

    assert first_story(recording) == SAID.replace("banished", "vanished")


def test_a_deleted_word_does_not_block_a_fix_beside_it(either, recording):
    either(SAID.replace("banished ", ""))

    either(SAID.replace("ring", "gold ring").replace(" in", " deep in"))

    assert first_story(recording) == "The gold ring deep in the fifth of 2 nights."


def test_nobody_vouches_for_a_word_that_a_rescore_changed_unseen(correct, recording):
    rescore(recording, spoken(f"{SAID.replace('fifth', 'filth')} {OTHER}", start=1.3), [0, 9])

    correct(SAID, checked=True)

    words = fresh(recording).words
    assert [w.text for w in words if w.origin != Origin.CORRECTED] == ["filth", *OTHER.split()]


def test_a_page_opened_before_a_rescore_corrects_the_right_word(correct, recording):
    rescore(recording, spoken(f"{SAID} {OTHER}", start=1.4), [0, 9])

    correct("vanished", 2, 3)

    assert first_story(recording) == SAID.replace("banished", "vanished")


texts = st.lists(st.sampled_from(["a", "b", "c", "cat", "cart", "dog"]), max_size=7)


@settings(derandomize=True)
@given(texts, texts, texts)
def test_a_merges_changes_turn_the_present_words_into_its_own(seen, typed, now):
    merged = merge(seen, typed, now)

    for first, last, new in reversed(merged.changes):
        now[first:last] = new
    assert now == merged.texts


@settings(derandomize=True)
@given(texts, texts)
def test_a_merge_with_no_other_change_is_what_was_typed(seen, typed):
    assert merge(seen, typed, seen).texts == typed


# A new transcript


@pytest.mark.parametrize("shift", [0.3, pytest.param(-0.4, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("typed", "heard", "expected"),
    [
        ("ring vanished in", "ring banished in", "ring vanished in"),
        ("ring vanished in", "wring varnished inn", "wring vanished inn"),
        ("ring vanished in", "ring ban ished in", "ring vanished in"),
        ("ring vanished in", "ring in", "ring vanished in"),
        ("ring in", "ring banished in", "ring in"),
        ("ring in", "ring in", "ring in"),
        ("ring was banished in", "ring banished in", "ring was banished in"),
        ("ring was banished in", "ring was banished in", "ring was banished in"),
    ],
)
def test_a_rescore_neither_swallows_nor_doubles_a_word(
    correct, recording, shift, typed, heard, expected
):
    correct(typed, 1, 4)
    again = [*WORDS[:1], *spoken(heard, WORDS[1].start, 0.9 / len(heard.split())), *WORDS[4:]]

    rescore(recording, [w._replace(start=w.start + shift, end=w.end + shift) for w in again])

    assert reads(recording) == f"The {expected} the fifth of 2 nights. {OTHER}"


def test_checked_words_outlive_a_rescore(correct, recording):
    correct(SAID, checked=True)

    rescore(recording, spoken(f"{SAID.replace('fifth', 'filth')} {OTHER}", start=1.3), [0, 9])

    assert first_story(recording) == SAID


# Times


def test_words_typed_at_a_sentences_end_take_the_pause_after_it(correct, recording):
    correct(f"{SAID} Police say.")

    assert word(recording, "Police").start == WORDS[8].end
    assert word(recording, "say.").end == WORDS[9].start


def test_words_typed_at_the_very_end_have_a_subtitle_that_can_be_read(correct, recording):
    correct(f"{OTHER} Good night.", 9, 12)

    assert word(recording, "night.").end - word(recording, "Good").start > 0.5


def test_typed_words_pass_over_music_to_the_speech(correct, recording):
    stretches = [[0, 5.2, "speech", "clean"], [5.2, 8, "music", ""], [8, 10, "speech", "clean"]]
    AudioLabels.objects.create(recording=recording, stretches=stretches, turns=[])

    correct(f"{OTHER} Good night.", 9, 12)

    assert word(recording, "Good").start == 8


def test_one_typed_word_does_not_close_a_long_gap(correct, recording):
    rescore(recording, WORDS, [0, 9], gaps=[(5.3, 10, "")])

    correct(f"{OTHER} So", 9, 12)

    assert fresh(recording).gaps == [(5.3, 10, "")]


def test_a_word_typed_where_there_is_no_pause_borrows_time(correct, recording):
    correct(SAID.replace("ring", "ring was"))

    assert word(recording, "was")[1:3] == (1.45, 1.6)


def test_other_words_keep_their_times(correct, recording):
    correct(SAID.replace("banished", "had vanished"))

    after = fresh(recording).words
    assert [*after[:2], *after[4:]] == [*WORDS[:2], *WORDS[3:]]


@pytest.mark.parametrize("typed", [f"Many {OTHER}", "And now puffins nest here."])
def test_words_typed_at_a_storys_start_belong_to_it(correct, recording, typed):
    correct(typed, 9, 12)

    assert reads(recording) == f"{SAID} | {typed}"


def test_words_typed_at_a_storys_end_belong_to_it_with_no_pause_there(correct, recording):
    rescore(recording, WORDS, [0, 2])

    correct("ring was", 1, 2)

    assert first_story(recording) == "The ring was"


def test_a_story_keeps_a_first_word_that_lends_its_time(correct, recording):
    rescore(recording, WORDS, [0, 2])

    correct("banished a b c d e f g h in", 2, 4)

    assert first_story(recording) == "The ring"


def test_words_typed_between_two_stories_are_shared_at_the_full_stop(correct, recording):
    correct("nights. Police say. Now Puffins", 8, 10)

    assert reads(recording) == f"{SAID} Police say. | Now {OTHER}"


def test_a_correction_across_two_stories_changes_both(correct, recording):
    correct("days. Gannets", 8, 10)

    assert reads(recording) == "The ring banished in the fifth of 2 days. | Gannets nest here."


def test_a_long_text_typed_into_no_room_stays_in_order(correct, recording):
    correct(f"ring {'and so on ' * 20} banished", 1, 3)

    words = fresh(recording).words
    assert all(a.start < a.end <= b.start for a, b in pairwise(words))


@pytest.mark.parametrize("seen", ["[1]", '{"before": 1}', '"a"', "{"])
def test_an_anchor_that_no_page_would_send_is_refused(correct, seen):
    assert correct("a", seen=seen).status_code == 400


# The history


@pytest.mark.parametrize(
    ("typed", "summary"),
    [("vanished", "Corrected “banished” to “vanished”"), ("was banished", "Added “was”"), ("", "Deleted “banished”")],
)  # fmt: skip
def test_the_history_tells_what_was_done(correct, journalist, recording, typed, summary):
    correct(typed, 2, 3)

    assert summary in journalist.get(recording.get_absolute_url()).text


@pytest.mark.parametrize("typed", ["vanished", "was banished", ""])
def test_an_undone_correction_leaves_no_trace_in_the_words(correct, admin, recording, typed):
    correct(typed, 2, 3)

    undo(admin, recording, "")

    assert fresh(recording).words == WORDS


def test_an_undo_is_in_the_history_with_its_author(correct, admin, recording):
    correct("vanished", 2, 3)

    undo(admin, recording, "Corrected")

    assert [(e["summary"], e["author"], e["is_undone"]) for e in history(admin, recording)] == [
        ("Undid: Corrected “banished” to “vanished”", "admin", False),
        ("Corrected “banished” to “vanished”", "journalist", True),
    ]


def test_an_undo_can_be_taken_back(correct, admin, recording):
    correct("vanished", 2, 3)
    undo(admin, recording, "Corrected")

    undo(admin, recording, "Undid")

    assert first_story(recording) == SAID.replace("banished", "vanished")


def test_two_people_who_undo_one_edit_undo_it_once(correct, admin, journalist, recording):
    correct("vanished", 2, 3)
    undo(admin, recording, "Corrected")

    undo(journalist, recording, "Corrected")

    assert first_story(recording) == SAID


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("ring was banished in", "ring was vanished in", "ring vanished in"),
        ("ring vanished in", "ring Vanished in", "ring Vanished in"),
        ("ring in", "ring lay in", "ring banished lay in"),
        ("ring was banished in", "ring banished in", "ring banished in"),
    ],
)
def test_undoing_a_correction_leaves_a_later_one(
    correct, admin, recording, earlier, later, expected
):
    correct(earlier, 1, 4)
    oldest = history(admin, recording)[0]["summary"]
    correct(later, 1, 1 + len(earlier.split()), fresh(recording).words)

    undo(admin, recording, oldest)

    assert first_story(recording) == f"The {expected} the fifth of 2 nights."


def test_a_fix_in_a_checked_sentence_can_be_undone_and_is_then_unchecked(correct, admin, recording):
    correct(SAID.replace("banished", "vanished"), checked=True)

    undo(admin, recording, "Corrected")

    assert word(recording, "banished").origin == Origin.RECOGNISED
    assert word(recording, "ring").origin == Origin.CORRECTED


def test_no_model_learns_from_an_undone_correction(correct, admin, recording):
    correct("vanished", 2, 3)

    undo(admin, recording, "Corrected")

    assert not corrected_recordings(recording.collection).exists()


def test_an_edit_is_undone_only_through_its_own_recording(correct, admin, recording, transcribed):
    correct("vanished", 2, 3)
    key, other = history(admin, recording)[0]["id"], transcribed(OTHER)

    assert admin.post(f"/api/v1/recordings/{other.pk}/undo/", {"edit": key}).status_code == 400


# Quotations


def quoted(client, recording):
    address = f"/recordings/{recording.pk}/quotation/?start={WORDS[1].start}&end={WORDS[2].end}"
    return client.get(address).json()


def test_a_quotation_is_unchecked_until_every_word_is(correct, journalist, recording):
    Recording.objects.update(channel="One", date="2024-03-04", time="18:00", zone="Europe/Tallinn")

    correct("vanished", 2, 3)

    assert quoted(journalist, recording)["citation"].splitlines()[:2] == [
        "“ring vanished”",
        "Bulletin, One, 4 March 2024, 18:00 Europe/Tallinn, at 0:01. "
        "Machine transcript, not checked by a person.",
    ]


def test_a_quotation_is_checked_once_someone_vouches_for_it(correct, journalist, recording):
    correct("ring banished", 1, 3, checked=True)

    assert quoted(journalist, recording)["is_checked"]


LONG_PAUSE = [*spoken(SAID, start=1), *spoken(OTHER, start=6.5)]
SIGN_OFF = "That report was from our correspondent."


@pytest.fixture
def two_speakers(recording):
    """Each story has a voice of its own, and a long pause lies between them."""
    rescore(recording, LONG_PAUSE, [0, 9])
    AudioLabels.objects.create(recording=recording, stretches=[], turns=[[1, 3.7, 1], [6.5, 8, 2]])
    for number in (1, 2):
        recording.speakers.create(number=number)
    return recording


@pytest.mark.parametrize(
    ("typed", "first", "last", "expected"),
    [
        (f"nights. {SIGN_OFF}", 8, 9, [1] * 15 + [2] * 3),
        ("In other news from the coast, Puffins", 9, 10, [1] * 9 + [2] * 9),
    ],
)
def test_words_typed_into_a_pause_have_the_speaker_of_the_word_they_were_added_to(
    correct, two_speakers, typed, first, last, expected
):
    correct(typed, first, last, LONG_PAUSE)

    now = fresh(two_speakers)
    assert [speaker.number for speaker in now.speakers_of(now.words)] == expected


@pytest.mark.parametrize("is_split_by_hand", [False, True])
def test_words_typed_at_a_storys_end_stay_there_when_the_next_has_lost_its_first_word(
    correct, recording, journalist, is_split_by_hand
):
    if is_split_by_hand:
        rescore(recording, WORDS)
        asked = {"story": recording.stories.get().pk, "action": "split", "at": WORDS[9].start}
        journalist.post(f"/api/v1/recordings/{recording.pk}/story-edits/", asked)
    correct("", 9, 10)

    correct(f"nights. {SIGN_OFF}", 8, 9, fresh(recording).words)

    assert reads(recording) == f"{SAID} {SIGN_OFF} | nest here."


def test_a_correction_takes_in_a_word_that_a_new_model_writes_as_two(correct, recording):
    rescore(recording, words := spoken("the worst frauds in US history.", start=1))
    correct("U.S.", 4, 5, words)
    us = words[4]
    halves = [
        us._replace(text="U", end=us.start + 0.15),
        us._replace(text="S", start=us.start + 0.15),
    ]

    rescore(recording, [*words[:4], *halves, words[5]])

    assert reads(recording) == "the worst frauds in U.S. history."


def test_a_correction_with_no_text_at_all_deletes_nothing(journalist, recording):
    asked = {"start": 1, "end": 3, "txt": "A typing slip"}

    refusal = journalist.post(f"/api/v1/recordings/{recording.pk}/corrections/", asked)

    assert "Give the new words" in refusal.text
    assert first_story(recording) == SAID


def test_the_history_holds_no_name_that_was_only_suggested(two_speakers, journalist):
    two_speakers.speakers.update(name="Secret Source")

    journalist.post(f"/api/v1/recordings/{two_speakers.pk}/speakers/", {"number": 1, "name": ""})

    assert history(journalist, two_speakers)[0]["summary"] == "Took the name from Speaker 1"


def test_a_browser_keeps_no_copy_of_a_page_that_edits_outdate(journalist, recording):
    assert "no-store" in journalist.get(recording.get_absolute_url())["Cache-Control"]
