import Stemmer

from transcription.languages.base import Language
from transcription.languages.numbers import Numbers


class SpanishNumbers(Numbers):
    def regnal(self, number: int) -> str:
        return self.ordinal(number) if number <= 10 else self.cardinal(number)

    def time(self, hour: int, minute: int) -> str:
        said = "una" if hour == 1 else self.cardinal(hour)
        return f"{said} y {self.cardinal(minute)}" if minute else said


class Spanish(Language):
    abbreviations = {
        "Sr": "señor", "Sra": "señora", "Srta": "señorita", "Dr": "doctor", "Dra": "doctora",
        "Ud": "usted", "Uds": "ustedes", "Avda": "avenida", "Gral": "general", "núm": "número",
        "pág": "página", "etc": "etcétera", "km": "kilómetros", "kg": "kilos", "ptas": "pesetas",
        "EEUU": "Estados Unidos", "EE.UU": "Estados Unidos", "EE. UU": "Estados Unidos",
    }  # fmt: skip

    def stem(self, word: str) -> str:
        return str(Stemmer.Stemmer("spanish", 0).stemWord(word))


LANGUAGE = Spanish(
    "es",
    SpanishNumbers(
        "es",
        decimal_mark=",",
        group_marks=". ",
        point="coma",
        percent="por ciento",
        currencies={"€": ("euro", "euros"), "$": ("dólar", "dólares"), "£": ("libra", "libras")},
        scales={"millones": "millones de", "millón": "millón de", "mil": "mil"},
        # Unicode normalisation has turned º into o by now.
        ordinal_pattern=r"\b(\d{1,4})\.?[oa°](?!\w)",
        ordinal_rules="spellout-ordinal-masculine",
        counted=frozenset({"siglo", "siglos", "capítulo", "fase"}),
    ),
)
