import Stemmer

from transcription.languages.base import Language
from transcription.languages.numbers import Numbers


class EnglishNumbers(Numbers):
    def year(self, number: int) -> str:
        return self._spell(number, "spellout-numbering-year")

    def regnal(self, number: int) -> str:
        return f"the {self.ordinal(number)}"

    def time(self, hour: int, minute: int) -> str:
        if 0 < minute < 10:
            return f"{self.cardinal(hour)} oh {self.cardinal(minute)}"
        return super().time(hour, minute)


class English(Language):
    abbreviations = {
        "Mr": "Mister", "Mrs": "Missus", "Dr": "Doctor", "Prof": "Professor", "Gen": "General",
        "Gov": "Governor", "Sen": "Senator", "Rep": "Representative", "Lt": "Lieutenant",
        "Col": "Colonel", "Sgt": "Sergeant", "Capt": "Captain", "Rev": "Reverend", "St": "Saint",
        "Mt": "Mount", "Jr": "Junior", "Sr": "Senior", "Corp": "Corporation", "Ltd": "Limited",
        "Feb": "February", "Aug": "August", "Sept": "September", "Oct": "October",
        "Nov": "November", "Dec": "December", "vs": "versus", "etc": "et cetera",
        "km": "kilometres", "kg": "kilograms", "mph": "miles per hour", "bn": "billion", "&": "and",
    }  # fmt: skip

    def stem(self, word: str) -> str:
        # A stemmer object is not safe to share between threads, and is cheap to make.
        return str(Stemmer.Stemmer("english", 0).stemWord(word))


LANGUAGE = English(
    "en",
    EnglishNumbers(
        "en",
        decimal_mark=".",
        group_marks=",",
        point="point",
        percent="percent",
        currencies={
            "$": ("dollar", "dollars"),
            "US$": ("dollar", "dollars"),
            "£": ("pound", "pounds"),
            "€": ("euro", "euros"),
            "¥": ("yen", "yen"),
        },
        scales={"k": "thousand", "m": "million", "bn": "billion", "tn": "trillion"}
        | {word: word for word in ("thousand", "million", "billion", "trillion")},
        ordinal_pattern=r"\b(\d{1,9})(?:st|nd|rd|th)\b",
        counted=frozenset({"war", "part", "chapter", "phase", "bowl", "article", "act", "title"}),
    ),
)
