import pytest
from hypothesis import given
from hypothesis import strategies as st

from transcription.languages import MODULES, get_language
from transcription.languages.base import without_accents
from transcription.languages.digits import as_digits
from transcription.languages.names import CODES, language_code, language_name


@pytest.mark.parametrize(
    ("code", "written", "said"),
    [
        ("en", "LONDON (Reuters) - <b>Mr.</b> Hall &amp; Co", "mister hall and co"),
        (
            "en",
            "$1.5bn, or 12% of £1",
            "one point five billion dollars or twelve percent of one pound",
        ),
        (
            "en",
            "the 21st, at 9:05 in 1984",
            "the twenty first at nine oh five in nineteen eighty four",
        ),
        ("en", "Charles III and World War II", "charles the third and world war two"),
        ("en", "the 1990s: 12,000 in the U.S.", "the nineteen nineties twelve thousand in the u s"),
        ("es", "El Sr. Gil pagó 1.200 €", "el señor gil pagó mil doscientos euros"),
        ("es", "el 3,5% en el siglo XX", "el tres coma cinco por ciento en el siglo veinte"),
        ("es", "Felipe VI, 2.º", "felipe sexto segundo"),
        ("ms", "RM10 juta kali ke-3", "sepuluh juta ringgit kali ketiga"),
        ("ms", "Dr Ali, 2.5%", "doktor ali dua perpuluhan lima peratus"),
        ("et", "21. mail 1 500 €", "kahekümne esimene mail tuhat viissada eurot"),
        ("et", "nt 2,5%", "näiteks kaks koma viis protsenti"),
        ("hi", "आज की ख़बरें।", "आज की ख़बरें"),
    ],
)
def test_text_is_normalised_as_the_language_says_it(code, written, said):
    assert get_language(code).spoken_words(written) == get_language("xx").spoken_words(said)


@given(st.sampled_from([*MODULES, "de"]), st.text() | st.text("0123456789٣²$€%.,: -XIVth"))
def test_any_text_normalises_and_can_be_pronounced(code, text):
    language = get_language(code)

    for word in language.spoken_words(text):
        assert word.split() == [word]
        assert isinstance(language.pronounce(word), str)


@given(st.sampled_from(list(MODULES)), st.integers(10, 999_999))
def test_a_spoken_number_is_written_back(code, number):
    language = get_language(code)
    words = list(language.spoken_words(language.numbers.cardinal(number)))

    digits, length = as_digits(words, 0, language.numbers)

    assert "".join(filter(str.isdigit, digits)) == str(number)
    assert length == len(words)


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("twenty twenty one", ("2021", 3)),
        ("a hundred and five people", ("105", 4)),
        ("seven point three billion", ("7.3", 3)),
        ("twenty five million", ("25", 2)),
        ("twenty third of may", ("23rd", 2)),
        ("one of them", None),
        ("a point", None),
    ],
)
def test_english_numbers_follow_news_style(english, said, written):
    assert as_digits(said.split(), 0, english.numbers) == written


@pytest.mark.parametrize(
    ("code", "first", "second"),
    [
        ("en", "railways", "railway"),
        ("es", "elecciones", "eleccion"),
        ("ms", "rumahnya", "rumah"),
        ("et", "valitsuse", "valitsus"),
    ],
)
def test_forms_of_a_word_share_a_stem(code, first, second):
    assert get_language(code).stem(first) == get_language(code).stem(second)


@pytest.mark.parametrize(
    ("code", "word", "phones"),
    [
        ("en", "knight", "naɪt"),
        ("en", "zamphara", "zamfarə"),
        ("es", "guerrilla", "gerija"),
        ("ms", "menyanyikan", "məɲaɲikan"),
        ("ms", "cantik", "ʧantiʔ"),
        ("et", "sõbrad", "sɤprat"),
    ],
)
def test_words_are_pronounced(code, word, phones):
    assert get_language(code).pronounce(word) == phones


@pytest.mark.parametrize("typed", ["es", "ES", "es-MX", "Spanish"])
def test_a_language_can_be_typed_in_several_ways(typed):
    assert language_code(typed) == "es"


def test_every_language_has_a_name():
    assert len(set(map(language_name, CODES))) == len(CODES)


@pytest.mark.parametrize("word", ["töösturid", "jõgedes", "päevade", "ülikoolis"])
def test_an_estonian_word_has_the_same_stem_without_its_accents(word):
    stem = get_language("et").stem

    assert stem(without_accents(word)) == stem(word) != word
