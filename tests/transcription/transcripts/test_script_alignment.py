import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import media
from transcription.transcripts.script_alignment import align_script
from transcription.words import Word, text_of, untimed


def recognised(text):
    return [Word(word, n / 2, n / 2 + 0.5, 0.9) for n, word in enumerate(text.split())]


def spoken_part(found):
    return text_of(word for word, spoken in zip(found.words, found.spoken, strict=True) if spoken)


def test_a_cut_is_unspoken_and_an_ad_lib_is_kept(english):
    script = "The ferry strike is over. The mayor has resigned today. The port opens on Friday."
    said = "the ferry strike is over well thank goodness for that the port opens on friday"

    found = align_script(untimed(script), recognised(said), english)

    assert spoken_part(found) == "The ferry strike is over. The port opens on Friday."
    assert (
        text_of(found.said)
        == "The ferry strike is over. well thank goodness for that The port opens on Friday."
    )
    assert [word.start for word in found.words[-5:]] == [5, 5.5, 6, 6.5, 7]


def test_misheard_split_missed_and_numbered_words_get_their_times(english):
    script = "Marta Okonsky paid $1,200 for the high-speed ferry."
    said = "martha o con ski paid one thousand two hundred dollars for high speed ferry"

    found = align_script(untimed(script), recognised(said), english)

    assert all(found.spoken)
    assert text_of(found.said) == script
    assert found.words[3].start == 2.5
    assert found.words[3].end == 5
    assert found.words[-1].start == 6.5


def test_a_speakers_label_and_a_sound_in_brackets_are_not_said(english):
    found = align_script(
        untimed(">> ANNA: Good evening. [theme music] NATO has met."),
        recognised("good evening nato has met"),
        english,
    )

    assert spoken_part(found) == "Good evening. NATO has met."


def test_captions_in_capitals_are_written_as_they_were_heard(english):
    found = align_script(
        untimed("THE FERRY TO VELMORA SAILS AGAIN."),
        recognised("The ferry to Velmore sails again."),
        english,
    )

    assert text_of(found.said) == "The ferry to Velmora sails again."


def test_the_script_of_something_else_is_not_spoken(english):
    found = align_script(
        untimed(media.stories_in("monday-morning")[1]),
        recognised(media.stories_in("tuesday-evening")[2]),
        english,
    )

    assert sum(found.spoken) == 0


@pytest.mark.slow
def test_three_hours_align_around_a_long_cut_and_a_long_ad_lib(english):
    draw, vocabulary = (
        random.Random(0),
        sorted(set(english.spoken_words(media.script("monday-morning")))),
    )
    sentences = [" ".join(draw.choices(vocabulary, k=12)) + "." for _ in range(2500)]
    script, said = sentences[:2000] + sentences[2200:], sentences[:500] + sentences[700:]

    found = align_script(untimed(" ".join(script)), recognised(" ".join(said)), english)

    assert spoken_part(found) == " ".join(sentences[:500] + sentences[700:2000] + sentences[2200:])
    assert text_of(found.said) == " ".join(said)


WORDS = st.lists(
    st.sampled_from("the ferry strike over. port 20 — [x] ANNA: high-speed".split()), max_size=25
).map(" ".join)


@given(WORDS, WORDS)
def test_each_word_of_any_script_has_one_entry_in_order_of_time(english, script, said):
    found = align_script(untimed(script), recognised(said), english)

    times = [time for word in found.words for time in (word.start, word.end)]
    assert text_of(found.words) == script
    assert times == pytest.approx(sorted(times))
    assert all(0 <= time <= len(said.split()) / 2 + 1 for time in times)
