from segmentation.keywords import keywords
from segmentation.names import find_mentions, names_by_kind
from segmentation.nouns import cluster_nouns
from segmentation.sentences import split_sentences
from tests.support.stories import STORIES
from transcription.words import untimed


def test_misheard_names_are_unified_and_common_rhymes_are_not(english):
    text = "Okonsky met the nation. Okonski left the station. Akonsky and Okonsky had a ration."

    (cluster,) = cluster_nouns(split_sentences(untimed(text), english), english)

    assert cluster.form == "okonsky"
    assert cluster.counts == {"okonsky": 2, "okonski": 1, "akonsky": 1}


def test_a_story_gets_its_names(english):
    text = (
        "Helena Brask told the United Nations in Geneva about Norway's tunnel. Brask likes tunnels."
    )

    names = names_by_kind(find_mentions(split_sentences(untimed(text), english), english))

    assert names == {
        "people": ["Helena Brask"],
        "places": ["Geneva", "Norway"],
        "organisations": ["United Nations"],
    }


def test_a_story_gets_its_keywords(english):
    assert "puffins" in keywords(untimed(STORIES[1]), english)[:3]
