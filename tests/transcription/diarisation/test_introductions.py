import pytest

from transcription.diarisation.introductions import introductions
from transcription.languages import get_language
from transcription.words import untimed


def names_in(dialogue, code="en"):
    """Two voices take turns, and "|" parts the turns."""
    turns = [untimed(turn) for turn in dialogue.split("|")]
    speakers = [1 + n % 2 for n, turn in enumerate(turns) for _ in turn]
    found = introductions([word for turn in turns for word in turn], speakers, get_language(code))
    return {speaker: one.name for speaker, one in found.items()}


@pytest.mark.parametrize(
    ("dialogue", "names"),
    [
        ("This is Harbour News. I’m Ana Brask.", {1: "Ana Brask"}),
        ("This is Ana Brask, reporting.", {1: "Ana Brask"}),
        ("My name is Dr. Sean O'Neil-Reed and I nurse.", {1: "Sean O'Neil-Reed"}),
        ("Here's HBN's Tom McNeil. | It rains.", {2: "Tom McNeil"}),
        ("As Tom van der Berg reports, it rains. | It does.", {2: "Tom van der Berg"}),
        ("HBN's Tom Reed reports that it rains. | It does.", {2: "Tom Reed"}),
        ("Tom Reed of Reuters has more. | It rains.", {2: "Tom Reed"}),
        ("I will turn the call over to Liv Aas, our treasurer. | Hello.", {2: "Liv Aas"}),
        ("I'm J.D. Reed.", {1: "J.D. Reed"}),
        ("Our correspondent Tom Reed says it is wet. | It rains.", {2: "Tom Reed"}),
        ("White House Correspondent Tom Reed has more. | It rains.", {2: "Tom Reed"}),
        ("The next question comes from Tom Reed, a nurse. | Why?", {2: "Tom Reed"}),
        ("And now. | It rains. Tom Reed, Harbour News, Tallinn.", {2: "Tom Reed"}),
        ("And now. | It rains. | Thanks, Tom. In sport.", {2: "Tom"}),
        ("Tom Reed reports. | It rains. | Thank you, Tom.", {2: "Tom Reed"}),
        ("Tom Read reports. | It rains. I'm Tom Reed.", {2: "Tom Reed"}),
        ("Tom Reed reports. | It rains. I'm Liv Aas.", {2: "Liv Aas"}),
    ],
)
def test_a_name_goes_to_the_voice_that_it_is_said_of(dialogue, names):
    assert names_in(dialogue) == names


@pytest.mark.parametrize(
    "dialogue",
    [
        "I'm Tom Reed's lawyer.",
        "He said, I'm Tom Reed.",
        "I'm Catholic. I'm sorry. This is Morning Edition. This is New York.",
        "The Baltic Courier reports that it rains. | It does.",
        "It rains. | Thank you, Mr. President. Thank God.",
        "It rains. | Thank you, Madam Speaker.",
        "It rains. | Thank you, Operator.",
        "I'm Managing Director at Acme.",
        "I'm South African.",
        "They think I'm Tom Reed.",
        "Our correspondent in Tel Aviv reports. | It rains.",
        "We turn to Saudi Arabia. | It rains.",
        "Brask Shipping reports a loss. | It rains.",
        "Tom Reed has more votes. | It rains.",
        "This is Tom Reed speaking on Monday. | It rains.",
        "Tom Reed reports.",
        f"Tom Reed reports. {'It rains. ' * 20} | It does.",
        "I'm Ana Brask. I'm Liv Aas.",
    ],
)
def test_no_name_is_suggested_where_the_words_do_not_clearly_give_one(dialogue):
    assert names_in(dialogue) == {}


@pytest.mark.parametrize(
    ("code", "dialogue", "names"),
    [
        ("es", "Soy Ana Pérez. Nos informa Luis de la Torre. | Llueve.", ["Ana Pérez", "Luis de la Torre"]),
        ("ms", "Saya Siti Aminah. Ikuti laporan wartawan Ali bin Omar. | Hujan.", ["Siti Aminah", "Ali bin Omar"]),
        ("et", "Mina olen Õie Mägi. Jätkab Jüri Tamm. | Sajab.", ["Õie Mägi", "Jüri Tamm"]),
    ],
)  # fmt: skip
def test_other_languages_have_their_own_cues(code, dialogue, names):
    assert names_in(dialogue, code) == dict(enumerate(names, 1))
