from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segmentation.embeddings import EMBEDDERS
from segmentation.methods import METHODS
from segmentation.nouns import cluster_nouns
from segmentation.sentences import split_sentences
from segmentation.stories import segment
from tests.support.media import stories_in
from tests.support.stories import STORIES, spoken
from transcription.errors import ModelError
from transcription.languages import get_language
from transcription.words import text_of, untimed


def test_a_greeting_in_a_recording_joins_its_story(english):
    texts = stories_in("monday-evening")
    words = spoken(" ".join(texts))

    stories = segment(words, english).stories

    assert [text_of(words[s.first_word :][: s.word_count]) for s in stories] == texts
    assert stories[0].title.startswith("The government has approved a new mountain railway")


THREE_STORIES = spoken(f"{STORIES[1]} {STORIES[8]} {STORIES[7]}")
SECOND_STORY = len(STORIES[1].split())


def confidence(words, language, events=None):
    return segment(words, language, events=events).stories[1].confidence


def test_a_pause_makes_a_boundary_surer(english):
    before, after = THREE_STORIES[:SECOND_STORY], THREE_STORIES[SECOND_STORY:]
    paused = before + [word._replace(start=word.start + 1, end=word.end + 1) for word in after]

    assert confidence(paused, english) > confidence(THREE_STORIES, english)


def test_music_makes_a_boundary_surer(english):
    events = {"music": [THREE_STORIES[SECOND_STORY].start]}

    assert confidence(THREE_STORIES, english, events) > confidence(THREE_STORIES, english)


@pytest.fixture
def missing_model(monkeypatch, tmp_path):
    monkeypatch.setitem(EMBEDDERS, "english", str(tmp_path))


def test_without_its_model_the_default_method_gives_way(english, missing_model):
    assert segment(THREE_STORIES, english).method == "apriori"


def test_without_its_model_a_named_method_is_an_error(english, missing_model):
    with pytest.raises(ModelError):
        segment(THREE_STORIES, english, "fusion")


def test_sentences_are_split_once_even_if_the_method_gives_way(english, missing_model):
    with patch("segmentation.stories.split_sentences", wraps=split_sentences) as split:
        found = segment(THREE_STORIES, english)

    assert found.sentences == split_sentences(THREE_STORIES, english)
    assert split.call_count == 1


@pytest.mark.parametrize("method", ["apriori", "apriori+unify"])
def test_nouns_are_clustered_once_for_the_method_and_the_caller(english, method):
    words = untimed("Okonsky met the nation. Akonsky left the station.")

    with patch("segmentation.document.cluster_nouns", wraps=cluster_nouns) as cluster:
        (found,) = segment(words, english, method).noun_clusters

    assert found.form == "okonsky"
    assert cluster.call_count == 1


def test_an_abbreviation_does_not_end_a_sentence(english):
    words = spoken("Dr. Brask flew to the U.S. Senate. She left the U.S. The trip was short.")

    assert [sentence.first_word for sentence in split_sentences(words, english)] == [0, 7, 11]


@settings(max_examples=120)
@given(
    st.lists(
        st.sampled_from(["Ferry", "strike.", "the", "cup,", "?", "puffins", "-"]), max_size=40
    ),
    st.integers(1, 12),
    st.sampled_from(list(METHODS)),
)
def test_stories_are_whole_sentences_with_titles_from_their_own_words(texts, repeats, method):
    words, english = spoken(" ".join(texts * repeats)), get_language("en")

    stories = segment(words, english, method).stories

    own = [words[story.first_word :][: story.word_count] for story in stories]
    assert [word for part in own for word in part] == words
    assert {s.first_word for s in stories} <= {
        s.first_word for s in split_sentences(words, english)
    }
    for story, part in zip(stories, own, strict=True):
        assert story.title.rstrip("…").lower() in text_of(part).lower()
        assert 0 <= story.confidence <= 1
