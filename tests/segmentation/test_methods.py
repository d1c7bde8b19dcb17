import pytest

from segmentation.kinds import Kind
from segmentation.methods import METHODS
from segmentation.methods.apriori import frequent_itemsets, rules
from segmentation.methods.fusion.training import bare
from segmentation.stories import segment
from tests.support import media
from tests.support.stories import STORIES, f_score, spoken
from transcription.languages import get_language
from transcription.words import untimed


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


def test_apriori_finds_frequent_itemsets_and_their_rules():
    itemsets = frequent_itemsets(["abc", "abc", "ad", "ae", "a"])

    assert {"".join(itemset) for itemset in itemsets} == {"a", "b", "c", "ab", "ac", "bc", "abc"}
    assert ("b", "a", 1) in rules(itemsets)
    assert not [rule for rule in rules(itemsets) if rule.given == "a"]


def test_a_commercial_break_is_one_stretch_between_two_stories(english):
    first, second, _ = media.stories_in("monday-morning")
    adverts = """Tired of waking up with an aching back? You deserve better sleep. Call now and get your second
        mattress absolutely free. That's right, free! Ask your doctor if Dormaxil is right for you. Side effects may
        include headache and nausea. Do not take Dormaxil if you are pregnant. Switch today and you could save
        hundreds on your car insurance. Call the number on your screen, or visit us online for a free quote."""

    found = segment(untimed(f"{first} {adverts} {second}"), english).stories

    assert [story.kind for story in found] == [Kind.IDENT, Kind.STORY, Kind.ADVERT, Kind.STORY]
    assert [story.word_count for story in found[2:]] == [len(adverts.split()), len(second.split())]
