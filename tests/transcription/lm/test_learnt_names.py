"""Names are gathered from other texts, and a recording spells each in one way."""

import random
from datetime import date

import pytest

from transcription.languages import get_language
from transcription.lm.articles import Article
from transcription.lm.glossary import Name
from transcription.lm.model import LanguageModel
from transcription.lm.names.articles import PARTLY_RECOGNISED, articles_near
from transcription.lm.names.gathering import MOST_NAMES, Archive, Source, source_of, weighed_names
from transcription.lm.names.mentions import find_mentions
from transcription.lm.names.settling import KnownNames, settle
from transcription.lm.training import train
from transcription.words import Origin, Word, text_of, untimed

ENGLISH = get_language("en")
STRIKE = "The ferry union leader, {}, called the strike over pay at the harbour."
MONDAY = date(2024, 3, 4)


def heard(text, confidence=0.6, origin=Origin.RECOGNISED):
    return [Word(word, n, n + 1, confidence, origin) for n, word in enumerate(text.split())]


def weights(*sources, day=None, refused=frozenset()):
    archive = Archive(day=day, refused=refused)
    names = weighed_names(sources, STRIKE.format("she").split(), archive, ENGLISH)
    return {name.text: name.weight for name in names}


def hearing(name, number, confidence=0.95, origin=Origin.RECOGNISED):
    """A story about the strike, in words of its own."""
    more = ["Crews cheered.", "Islanders waited.", "Tourists fumed."][number]
    return source_of(heard(f"{STRIKE.format(name)} {more}", confidence, origin), ENGLISH)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Wardens met Ms Okonsky, Helena Brask and Obama.", ["Okonsky", "Helena Brask"]),
        ("The Transport Minister Helena Brask's plan", ["Helena Brask"]),
        ("Okonsky spoke. Ferries sailed.", ["Okonsky"]),
        (">> HERE IS OKONSKY WITH THE FERRIES.", ["Okonsky"]),
        ("Okonsky Ends Saltmere Ferry Strike Talks", []),
    ],
)
def test_names_are_found_by_their_capitals(text, names):
    assert [one.text for one in find_mentions(text.split(), ENGLISH)] == names


def test_a_name_weighs_more_when_its_source_is_near_in_subject_and_date():
    def weight(text, day):
        return weights(source_of(untimed(text), ENGLISH, day), day=MONDAY).get("Okonsky", 0)

    strike, puffins = STRIKE.format("Okonsky"), "The warden, Okonsky, counted puffins on cliffs."
    long_ago = date(2020, 1, 1)

    assert weight(strike, MONDAY) > weight(strike, long_ago) > weight(puffins, MONDAY) > 0
    assert weight(puffins, long_ago) == 0


def test_a_recognised_name_needs_two_sure_hearings_of_different_words():
    first, second = hearing("Okonski", 0), hearing("Okonski", 1)

    assert 0 < weights(first, second)["Okonski"] < 0.5
    assert not weights(first)
    assert not weights(first, first)
    assert not weights(first, hearing("Okonski", 1, confidence=0.5))
    assert not weights(first, hearing("Okonski", 1, origin=Origin.REPAIRED))
    assert not weights(first, second, refused=frozenset({"Okonski"}))


def test_one_written_spelling_silences_any_number_of_hearings():
    misheard = [hearing("Okonski", n) for n in range(3)]

    assert list(weights(*misheard, hearing("Okonsky", 0, origin=Origin.CORRECTED))) == ["Okonsky"]


def test_a_name_is_withheld_where_only_a_namesake_is_spoken_of():
    article = source_of(untimed(STRIKE.format("Marta Okonsky") + " So said Okonsky."), ENGLISH)

    def names(said):
        return weighed_names([article], STRIKE.format(said).split(), Archive(), ENGLISH)

    assert len(names("Martha Okonski")) == 2
    assert not names("Peter Okonski")


def test_a_passage_gets_a_bounded_number_of_names():
    many = Source({f"Name{n}": 0.8 for n in range(5 * MOST_NAMES)}, ["ferri"])

    assert len(weights(many)) == MOST_NAMES


def test_a_domain_text_gives_its_nearest_articles_but_no_corrected_sentences(tmp_path):
    articles = [
        Article(STRIKE.format("Marta Okonsky")),
        Article("Puffins nest on cliffs near Tarrowick."),
        Article(STRIKE.format("Maderakonsky"), PARTLY_RECOGNISED),
    ]
    train(articles, ENGLISH, tmp_path, "articles")

    near = articles_near(LanguageModel(tmp_path), "a ferry strike".split(), None, ENGLISH)

    assert [list(source.names) for source in near] == [["Marta Okonsky"]]


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("said Maderakonsky, who", "said Marta Okonsky, who"),
        ("said “Akonski's ally", "said “Okonsky's ally"),
        ("said Minister Okonski.", "said Minister Okonsky."),
        ("said Peter Okonski.", "said Peter Okonski."),
        ("said Okafor.", "said Okafor."),
        ("the Okonskys left", "the Okonskys left"),
    ],
)
def test_a_known_name_replaces_its_mishearings_only(said, written):
    known = KnownNames([Name("Marta Okonsky", weight=0.7)], (), ENGLISH)

    assert text_of(known.respell(heard(said))) == written


def test_a_word_of_the_glossary_is_not_replaced_by_a_gathered_name():
    known = KnownNames([Name("Okonsky", weight=0.9)], ["okonski"], ENGLISH)

    assert text_of(known.respell(heard("said Okonski"))) == "said Okonski"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "Then Marta Okonsky met Peter Okonski, and Marta Okonsky left."),
        ("en", "In Velmora a Velmoran left Velmora."),
        ("et", "Täna kohtus Okonskyga ja Okonskyle ning Okonskyga."),
    ],
)
def test_other_people_and_other_forms_are_not_settled(code, text):
    assert text_of(settle(heard(text), [], get_language(code))) == text


def test_a_known_spelling_beats_a_commoner_one_and_two_known_ones_stay():
    words = heard("Here Okonski met Okonski and Okonsky.")

    settled = settle(words, ["Marta Okonsky"], ENGLISH)

    assert text_of(settled) == "Here Okonsky met Okonsky and Okonsky."
    assert settled[1].origin == Origin.REPAIRED
    assert settle(words, ["Okonsky", "Okonski"], ENGLISH) == words


def test_spellings_far_apart_are_not_settled():
    words = heard("Here Okonsky met Okonsky and Okonski.")
    words[-1] = words[-1]._replace(start=3600, end=3601)

    assert settle(words, [], ENGLISH) == words


def test_any_words_keep_their_order_in_time():
    texts = "Marta Okonski Maderakonsky, “Akonsky's said . ' Ms É-É 12 İİİİ 東京 Brask".split()
    known = KnownNames([Name("Marta Okonsky", weight=0.9)], (), ENGLISH)
    for seed in range(200):
        words = heard(" ".join(random.Random(seed).choices(texts, k=seed % 12)))

        settled = settle(known.respell(words), [], ENGLISH)

        times = [time for word in settled for time in (word.start, word.end)]
        assert times == sorted(times)
        assert times[-1:] == [word.end for word in words[-1:]]


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("This is radio velmora.", "This is Radio Velmora."),
        ("On the radio, velmora's news.", "On the radio, Velmora's news."),
        ("The spyware came from Spyware Labs.", "The spyware came from Spyware Labs."),
    ],
)
def test_a_known_name_gets_its_capitals_and_an_ordinary_word_does_not(said, written):
    assert text_of(settle(heard(said), ["Radio Velmora", "Spyware Labs"], ENGLISH)) == written
