import re

from transcription.languages.base import Language
from transcription.languages.numbers import Numbers

_ORDINALS = "null esimene teine kolmas neljas viies kuues seitsmes kaheksas üheksas kümnes".split()
_GENITIVES = "null ühe kahe kolme nelja viie kuue seitsme kaheksa üheksa".split()


class EstonianNumbers(Numbers):
    def cardinal(self, number: int) -> str:
        return re.sub(r"^üks(?=sada)|^üks (?=tuhat)", "", super().cardinal(number))

    def ordinal(self, number: int) -> str:
        """In the nominative. CLDR has no Estonian ordinals."""
        tens, units = divmod(number, 10)
        if number >= 100:
            return self.cardinal(number)
        if number <= 10:
            return _ORDINALS[number]
        if tens == 1:
            return f"{_GENITIVES[units]}teistkümnes"
        return f"{_GENITIVES[tens]}kümne" + (f" {_ORDINALS[units]}" if units else "s")


class Estonian(Language):
    abbreviations = {
        "hr": "härra", "pr": "proua", "dr": "doktor", "prof": "professor", "nt": "näiteks",
        "jne": "ja nii edasi", "jt": "ja teised", "jm": "ja muud", "nn": "niinimetatud",
        "sh": "sealhulgas", "mln": "miljonit", "mld": "miljardit", "km": "kilomeetrit",
        "kg": "kilogrammi", "kr": "krooni", "nr": "number", "lk": "lehekülg", "&": "ja",
    }  # fmt: skip

    def stem(self, word: str) -> str:
        import simplemma

        return simplemma.lemmatize(word, "et").lower()


LANGUAGE = Estonian(
    "et",
    EstonianNumbers(
        "et",
        decimal_mark=",",
        group_marks=" ",
        point="koma",
        percent="protsenti",
        currencies={"€": ("euro", "eurot"), "$": ("dollar", "dollarit")},
        scales={"mln": "miljonit", "mld": "miljardit"}
        | {word: word for word in ("miljonit", "miljardit")},
        ordinal_pattern=r"(?<![\d,.])(\d{1,4})\.(?= [a-zõäöü])",
    ),
)
