from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segmentation.embeddings import EMBEDDERS
from segmentation.keywords import keywords
from segmentation.methods import METHODS
from segmentation.methods.apriori import frequent_itemsets, rules
from segmentation.methods.fusion.training import bare
from segmentation.metrics import match_boundaries
from segmentation.names import find_mentions, names_by_kind
from segmentation.nouns import cluster_nouns
from segmentation.sentences import split_sentences
from segmentation.stories import segment
from tests.support.media import stories_in
from transcription.errors import ModelError
from transcription.languages import get_language
from transcription.words import Word, text_of, untimed

BULLETINS = ["monday-morning", "monday-evening", "tuesday-morning", "tuesday-evening"]
# Without the greeting, which text would keep as a segment of its own.
STORIES = [s.split("Radio Velmora. ")[-1] for name in BULLETINS for s in stories_in(name)]


def spoken(text):
    return [Word(word, n * 0.4, n * 0.4 + 0.35, 1) for n, word in enumerate(text.split())]


def f_score(stories, method, language):
    found = segment(untimed(" ".join(stories)), language, method).stories
    true = list(accumulate(len(story.split()) for story in stories))[:-1]
    return match_boundaries(true, [story.first_word for story in found[1:]], 15).f


@pytest.mark.parametrize("form", [list, bare])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_most_boundaries_with_or_without_punctuation(english, method, form):
    assert f_score(form(STORIES), method, english) >= (0.9 if "fusion" in method else 0.5)


@pytest.mark.parametrize("method", METHODS)
def test_a_single_story_stays_whole(english, method):
    assert len(segment(spoken(f"{STORIES[0]} {STORIES[9]}"), english, method).stories) == 1


def test_fusion_works_in_another_language():
    stories = [
        "La huelga de los ferris cumple tres días. Las tripulaciones piden más salario. El sindicato "
        "dice que los barcos seguirán en el puerto hasta que la naviera mejore su oferta salarial.",
        "Los médicos piden vacunar a los niños contra el sarampión. Ya hay doce casos en el hospital. "
        "La vacuna es gratuita, y las enfermeras visitarán todos los colegios la próxima semana.",
        "Un cometa será visible durante tres noches. Los astrónomos recomiendan mirar al cielo tras el "
        "ocaso. El observatorio abrirá su telescopio a todos los que quieran ver el cometa de cerca.",
    ]

    assert f_score(stories, "fusion", get_language("es")) == 1


def test_a_greeting_in_a_recording_joins_its_story(english):
    texts = stories_in("monday-evening")
    words = spoken(" ".join(texts))

    stories = segment(words, english).stories

    assert [text_of(words[s.first_word :][: s.word_count]) for s in stories] == texts
    assert stories[0].title.startswith("The government has approved a new mountain railway")


def test_a_pause_and_music_each_make_a_boundary_surer(english):
    words = spoken(f"{STORIES[1]} {STORIES[8]} {STORIES[7]}")
    at = len(STORIES[1].split())
    paused = words[:at] + [w._replace(start=w.start + 1, end=w.end + 1) for w in words[at:]]

    plain = segment(words, english).stories[1].confidence

    assert segment(paused, english).stories[1].confidence > plain
    assert (
        segment(words, english, events={"music": [words[at].start]}).stories[1].confidence > plain
    )


def test_without_its_model_the_default_gives_way_but_a_named_method_does_not(
    english, monkeypatch, tmp_path
):
    monkeypatch.setitem(EMBEDDERS, "english", str(tmp_path))
    words = untimed(" ".join(STORIES))

    assert segment(words, english).method == "apriori"
    with pytest.raises(ModelError):
        segment(words, english, "fusion")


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


def test_misheard_names_are_unified_and_common_rhymes_are_not(english):
    text = "Okonsky met the nation. Okonski left the station. Akonsky and Okonsky had a ration."

    (cluster,) = cluster_nouns(split_sentences(untimed(text), english), english)

    assert (cluster.form, cluster.counts) == ("okonsky", {"okonsky": 2, "okonski": 1, "akonsky": 1})


def test_apriori_finds_frequent_itemsets_and_their_rules():
    itemsets = frequent_itemsets(["abc", "abc", "ad", "ae", "a"])

    assert {"".join(itemset) for itemset in itemsets} == {"a", "b", "c", "ab", "ac", "bc", "abc"}
    assert ("b", "a", 1) in rules(itemsets)
    assert not [rule for rule in rules(itemsets) if rule.given == "a"]


def test_a_story_gets_its_keywords_and_names(english):
    text = (
        "Helena Brask told the United Nations in Geneva about Norway's tunnel. Brask likes tunnels."
    )

    names = names_by_kind(find_mentions(split_sentences(untimed(text), english), english))

    assert names == {
        "people": ["Helena Brask"],
        "places": ["Geneva", "Norway"],
        "organisations": ["United Nations"],
    }
    assert "puffins" in keywords(untimed(STORIES[1]), english)[:3]
