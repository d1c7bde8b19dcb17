from hypothesis import given
from hypothesis import strategies as st

from segmentation.sentences import split_sentences
from segmentation.stories import find_stories
from tests.support.media import stories_in
from transcription.languages import get_language
from transcription.words import Word, text_of


def spoken(text):
    return [Word(word, n * 0.4, n * 0.4 + 0.35, 1) for n, word in enumerate(text.split())]


def test_a_bulletin_splits_into_its_stories(english):
    texts = stories_in("monday-evening")
    words = spoken(" ".join(texts))

    stories = find_stories(words, english)

    assert [text_of(words[s.first_word :][: s.word_count]) for s in stories] == texts
    assert "railway" in stories[0].title


def test_a_single_story_stays_whole(english):
    assert len(find_stories(spoken(stories_in("monday-morning")[0]), english)) == 1


def test_an_abbreviation_does_not_end_a_sentence(english):
    words = spoken("Dr. Brask flew to the U.S. Senate. She left the U.S. The trip was short.")

    assert [sentence.first_word for sentence in split_sentences(words, english)] == [0, 7, 11]


@given(st.lists(st.sampled_from(["Ferry", "strike.", "the", "cup,", "?", "puffins"]), max_size=300))
def test_every_word_is_in_one_story_whose_title_is_its_own_words(texts):
    words = spoken(" ".join(texts))

    stories = find_stories(words, get_language("en"))

    own = [words[story.first_word :][: story.word_count] for story in stories]
    assert [word for part in own for word in part] == words
    for story, part in zip(stories, own, strict=True):
        assert story.title.rstrip("…").lower() in text_of(part).lower()
