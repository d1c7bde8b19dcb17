from transcription.languages.base import Language
from transcription.languages.numbers import Numbers


class Malay(Language):
    abbreviations = {
        "Dr": "Doktor", "Prof": "Profesor", "En": "Encik", "Pn": "Puan", "Hj": "Haji",
        "Mohd": "Mohamad", "Abd": "Abdul", "Sdn": "Sendirian", "Bhd": "Berhad", "Jln": "Jalan",
        "Kg": "Kampung", "dll": "dan lain-lain", "dsb": "dan sebagainya", "yg": "yang",
        "dgn": "dengan", "km": "kilometer", "kg": "kilogram", "&": "dan",
    }  # fmt: skip

    def stem(self, word: str) -> str:
        import simplemma

        return simplemma.lemmatize(word, "ms").lower()


LANGUAGE = Malay(
    "ms",
    Numbers(
        "ms",
        decimal_mark=".",
        group_marks=",",
        point="perpuluhan",
        percent="peratus",
        currencies={
            "RM": ("ringgit", "ringgit"),
            "AS$": ("dolar Amerika", "dolar Amerika"),
            "$": ("dolar", "dolar"),
            "€": ("euro", "euro"),
        },
        scales={word: word for word in ("ribu", "juta", "bilion", "trilion")},
        ordinal_pattern=r"\b[Kk]e-?(\d{1,9})\b",
        counted=frozenset({"fasa", "bahagian", "bab", "gred"}),
    ),
)
