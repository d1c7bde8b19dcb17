import pytest

from transcription.errors import TextError
from transcription.lm.glossary import Name, parse_glossary


@pytest.mark.parametrize("separator", [" = ", "\t", ";", ",", " | "])
def test_a_glossary_reads_the_same_from_a_list_or_a_spreadsheet(separator):
    lines = [f"Name{separator}Sounds like", "", "# people", " Port  Ellery ", f"Xi{separator}shee"]

    assert parse_glossary(lines, "a") == [Name("Port Ellery"), Name("Xi", ("shee",))]


def test_a_header_says_which_columns_to_read():
    lines = ["Our names", "Checked,Sounds like,Name", "yes,shee,Xi", "no,,Brask"]

    assert parse_glossary(lines, "a") == [Name("Xi", ("shee",)), Name("Brask")]


def test_prose_is_not_taken_for_a_glossary():
    with pytest.raises(TextError, match="Line 2 of a is too long"):
        parse_glossary(["Ellery", "word " * 50], "a")
