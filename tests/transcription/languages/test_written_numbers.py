"""Digits for a recogniser that punctuates, but spells every number out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnsite.search.analysis import analyse
from transcription.languages import MODULES, get_language
from transcription.languages.digits import number_words
from transcription.languages.written_numbers import with_digits
from transcription.scoring.normalisers import get_normaliser, own_normaliser
from transcription.words import Word, text_of

ENGLISH = [
    ("Twenty twenty four, he said.", "2024, he said."),
    ("It ends in two thousand and twenty-four.", "It ends in 2024."),
    ("Twenty-five people died.", "25 people died."),
    ("In twenty twenty four fifty died.", "In 2024 50 died."),
    ("Was it twenty? Four left. Thirty, five stayed.", "Was it 20? Four left. 30, five stayed."),
    ('("Forty-two")', '("42")'),
    ("A twenty-five-year-old had COVID-nineteen.", "A 25-year-old had COVID-19."),
    ("Twenty twenty four's budget", "2024's budget"),
    ("on May twenty-first twenty twenty", "on May 21st 2020"),
    ("the first twenty minutes", "the first 20 minutes"),
    ("up five percent, or two point five percent.", "up 5%, or 2.5%."),
    ("twenty five million dollars", "25 million dollars"),
    ("It stands at one point five million.", "It stands at 1.5 million."),
    ("five thousand and twenty votes", "5020 votes"),
    ("A hundred and five came.", "105 came."),
    ("some fifteen hundred jobs", "some 1500 jobs"),
    ("in the nineteen nineties.", "in the 1990s."),
    ("two hundred and three hundred", "200 and 300"),
    ("two million and three million", "two million and three million"),
    ("two hundred and fifty million", "250 million"),
    ("between two thousand and three thousand", "between 2000 and 3000"),
    ("between a hundred and fifty and two hundred", "between 150 and 200"),
    ("between five hundred and two thousand homes", "between 500 and 2000 homes"),
    ("at seven thirty, or nine oh five p.m.", "at 7:30, or 9:05 p.m."),
    ("by ten twenty this morning", "by 10:20 this morning"),
]
SPANISH = [
    ("¿Dos mil veinticuatro?", "¿2024?"),
    ("¡Treinta y un días!", "¡31 días!"),
    ("veintiún años y veintiuna semanas", "21 años y 21 semanas"),
    ("doscientas treinta y una personas", "231 personas"),
    ("En dos mil veinte un grupo llegó.", "En 2020 un grupo llegó."),
    ("En el año dos mil una ley cambió.", "En el año 2000 una ley cambió."),
    ("el cinco por ciento, o el tres coma veinticinco por ciento.", "el 5%, o el 3,25%."),
    ("el vigésimo primer aniversario", "el 21.º aniversario"),
    ("dos mil millones de euros", "2000 millones de euros"),
    ("ciento cincuenta mil quinientas casas", "150.500 casas"),
    ("a las siete y veinte.", "a las 7:20."),
    ("a las diez y media", "a las 10 y media"),
]


def written(code, said):
    words = [Word(text, n, n + 0.9, 0.9) for n, text in enumerate(said.split())]
    return text_of(with_digits(words, get_language(code).numbers))


@pytest.mark.parametrize(
    ("code", "said", "right"),
    [*(("en", *pair) for pair in ENGLISH), *(("es", *pair) for pair in SPANISH)],
)
def test_numbers_are_written_in_digits(code, said, right):
    assert written(code, said) == right


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("en", "One of the two came first."),
        ("en", "two million people"),
        ("en", "a Boeing seven forty seven after nine eleven"),
        ("en", "It is fifty-fifty, twenty four seven."),
        ("en", "The pound closed at one twenty seven."),
        ("en", "At one point two men ran."),
        ("en", "a tenth of them, after a thirty second delay"),
        ("en", "twenty first-time buyers"),
        ("en", "the Big Ten, and Ocean's Eleven"),
        ("en", "the over fifty-fives, in seventeen oh one"),
        ("es", "Cien por cien del siglo veinte."),
        ("en", "its one hundred and twenty fifth year"),
        ("es", "Un hombre y una mujer ganaron un millón."),
        ("es", "Mil gracias."),
        ("es", "la vigésima primera edición"),
        ("de", "Zwanzig Leute."),
    ],
)
def test_what_is_small_or_reads_two_ways_stays_in_words(code, said):
    assert written(code, said) == said


def test_a_number_lasts_as_long_as_its_words_and_is_as_sure_as_the_least_sure(english):
    words = [Word("In", 0, 1, 1), Word("twenty", 1, 2, 0.9), Word("ten,", 2.5, 3, 0.4)]

    assert with_digits(words, english.numbers) == [words[0], Word("2010,", 1, 3, 0.4)]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("en", "two thousand and twenty four"),
        ("en", "five percent"),
        ("en", "the nineteen nineties"),
        ("en", "fifteen hundred"),
        ("es", "dos mil veinticuatro"),
        ("es", "doscientas treinta y una personas"),
        ("es", "veintiún años"),
        ("es", "tres coma veinticinco por ciento"),
    ],
)
def test_search_and_scoring_take_the_digits_for_the_words(code, said):
    digits, normalise = written(code, said), get_normaliser(own_normaliser(code), code)

    assert analyse(digits.split(), code).forms == analyse(said.split(), code).forms
    assert normalise(digits) == normalise(said)


@given(st.data(), st.sampled_from(list(MODULES)))
def test_any_run_of_number_words_keeps_its_marks_and_its_span(data, code):
    numbers = get_language(code).numbers
    vocabulary = st.sampled_from([*sorted(number_words(numbers)), "x", *numbers.percent.split()])
    endings = st.sampled_from([" ", " ", " ", "-", "? ", " ¿"])
    pairs = data.draw(st.lists(st.tuples(vocabulary, endings), min_size=1, max_size=12))
    said = "".join(map("".join, pairs))
    words = [Word(text, n, n + 1, 1) for n, text in enumerate(said.split())]

    result = with_digits(words, numbers)

    assert [c for c in text_of(result) if c in "¿?"] == [c for c in said if c in "¿?"]
    assert sum(word.end - word.start for word in result) == len(words)
