import pytest
from hypothesis import given
from hypothesis import strategies as st

from transcription.languages import MODULES, get_language
from transcription.languages.sentence_ends import sentence_starts, split_text
from transcription.words import Word


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("en", "It is one of the largest frauds in U.S. history. | He denies it."),
        ("en", "They met in the U.S. | The president said so."),
        ("en", "The U.S. State Department and the U.N. General Assembly met."),
        ("en", "Mr. May and Dr. Who met John F. Kennedy and J. A. Smith in St. Louis."),
        ("en", "It is on Main St. | We went at 9 a.m. Tuesday."),
        ("en", "Did she go? | No. | She stayed at No. 10 all day."),
        ("en", "He said no. | 10 people left."),
        ("en", "Acme Inc. sells tea, rice, etc. | Prices rose by 5. | Nobody minds."),
        ("en", '"Why?" he asked. | "Because." | (She left.) | He stayed.'),
        ("en", 'He said: " No. " | Then he left.'),
        ("en", "They waited... and waited… | Nothing came."),
        ("en", "MR. BUSH SAID U.S. TROOPS WILL STAY. | THEY DID."),
        ("en", "the strike is over. | crews are back."),
        ("es", "El Sr. Gil y la Sra. Paz viven en EE.UU. desde 2020. | ¿Por qué?"),
        ("es", "Viajó a EE. UU. | El viaje fue corto."),
        ("ms", "En. Ali dan Dr. Siti bekerja di Maju Sdn. Bhd. | Mereka gembira."),
        ("et", "Ta tuli 3. mail 1997. aastal. | See oli 2. Eesti laulupidu."),
        ("et", "Aasta oli 1997. | Eesti võitis. | Ta ütles: „Ei.“ | Siis läks."),
        ("zh", "你好。 | 再见！"),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(code, marked):
    assert split_text(marked.replace("| ", ""), get_language(code)) == marked.split(" | ")


def test_a_foreign_stretch_is_a_sentence_by_its_own_rules(english):
    marked = [("He", ""), ("said", ""), ("Sra.", "es"), ("Gil", "es"), ("twice", "")]
    words = [Word(text, 0, 0, 1, language=code) for text, code in marked]

    assert sentence_starts(words, english) == [0, 2, 4]


@given(st.sampled_from([*MODULES, "de"]), st.text('aU3 .?…")“'))
def test_splitting_any_text_loses_no_word(code, text):
    assert " ".join(split_text(text, get_language(code))).split() == text.split()
