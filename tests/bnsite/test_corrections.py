from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnsite.archive.corrections import corrected
from bnsite.archive.merging import corrections_for
from bnsite.archive.models import Recording
from bnsite.archive.packing import unpack_words
from tests.support.searching import search
from transcription.words import Word, text_of

SAID = "the fairy strike is offer"


@pytest.fixture
def recording(transcribed):
    return transcribed(SAID, "Puffins nest.")


@pytest.fixture
def correct(journalist, recording):
    def post(text, **fields):
        data = {"start": 0, "end": 4.9, "was": SAID, "text": text} | fields
        return journalist.post(f"/recordings/{recording.pk}/corrections/", data)

    return post


def now():
    return text_of(Recording.objects.get().stories_with_words()[0][1])


def test_a_correction_is_a_layer_that_outlives_the_transcript(correct, recording, transcribed):
    correct("the ferry crew strike is offer")
    assert search("ferry").total == 1

    transcribed("a furry strike is over", recording=recording)

    assert now() == "a ferry crew strike is over"
    assert text_of(unpack_words(recording.transcripts.first().words)).startswith(SAID)


def test_two_people_who_change_one_sentence_keep_both_changes(correct, recording):
    stories = list(recording.stories.all())

    correct("the ferry strike is offer")
    correct("the fairy strike is now over")

    assert now() == "the ferry strike is now over"
    assert list(recording.stories.all()) == stories


def test_the_second_to_change_a_word_is_shown_the_first_ones_change(correct):
    correct("the ferry strike is offer")

    refusal = correct("the furry strike is over")

    assert (refusal.status_code, refusal.json()) == (409, {"now": "the ferry strike is offer"})
    assert correct("the furry strike is over", was=refusal.json()["now"]).status_code == 200
    assert now() == "the furry strike is over"


def test_the_history_tells_what_was_there(correct, journalist, recording):
    correct("the ferry strike is offer")

    assert "Corrected “fairy” to “ferry”" in journalist.get(recording.get_absolute_url()).text


def test_a_quotation_says_so_until_a_person_has_checked_every_word(correct, journalist, recording):
    def quoted():
        return journalist.get(f"/recordings/{recording.pk}/quotation/?start=1&end=2.9").json()

    Recording.objects.update(channel="One", date="2024-03-04", time="18:00", zone="Europe/Tallinn")
    correct("the ferry strike is offer")
    assert quoted()["citation"].splitlines() == [
        "“ferry strike”",
        "Bulletin, One, 4 March 2024, 18:00 Europe/Tallinn, at 0:01. "
        "Machine transcript, not checked by a person.",
        f"http://testserver/recordings/{recording.pk}/?t=1.000&end=2.900",
    ]  # fmt: skip

    correct("ferry strike", start=1, end=2.9, was="ferry strike", checked=True)
    assert "not checked" not in quoted()["citation"]


texts = st.lists(st.sampled_from("abcdefxyz"), max_size=8)


@given(st.lists(texts.filter(bool), min_size=1, max_size=4), st.sampled_from([0.9, 1]))
def test_words_read_as_they_were_last_typed_and_stay_in_order(versions, length):
    words = [Word(text, n, n + length, 1) for n, text in enumerate("abcdef")]

    for typed in versions:
        edits = corrections_for(words, text_of(words), " ".join(typed), checked=False)
        words = corrected(words, [(edit.start, edit.end, edit.text) for edit in edits])

        assert [word.text for word in words] == typed
        assert all(a.end <= b.start for a, b in pairwise(words))


def test_untouched_words_keep_their_times(correct):
    before = Recording.objects.get().words

    correct("the ferry crew strike is offer")

    after = Recording.objects.get().words
    assert [after[0], *after[3:]] == [before[0], *before[2:]]
