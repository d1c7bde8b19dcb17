from transcription.languages.base import Language, without_accents
from transcription.languages.numbers import Numbers
from transcription.phonetics.rules import SoundRules

# Spelling does not tell e from the commoner schwa, except where a dictionary writes é.
_SOUNDS = SoundRules(
    "ng>ŋ ny>ɲ sy>ʃ kh>x gh>g ch?>ʧ j>ʤ y>j k(?!V)>ʔ q>k x>ks é>e e>ə", vowels="aeéiou"
)


class MalayNumbers(Numbers):
    def written_ordinal(self, number: int) -> str:
        return f"ke-{number}"


class Malay(Language):
    abbreviations = {
        "Dr": "Doktor", "Prof": "Profesor", "En": "Encik", "Pn": "Puan", "Hj": "Haji",
        "Mohd": "Mohamad", "Abd": "Abdul", "Sdn": "Sendirian", "Bhd": "Berhad", "Jln": "Jalan",
        "Kg": "Kampung", "dll": "dan lain-lain", "dsb": "dan sebagainya", "yg": "yang",
        "dgn": "dengan", "km": "kilometer", "kg": "kilogram", "&": "dan",
    }  # fmt: skip
    titles = frozenset(
        """Dr Prof En Pn Hj Hjh Tn Mohd Muhd Md Abd Ab Ir Sdn Jln Kg Tg Bt Sg Jen Kol Supt Insp
        Mr""".split()
    )
    before_numbers = frozenset("No no Bil".split())
    sentence_openers = frozenset(
        """antara bagaimanapun bagi beliau dalam dan dengan di dia ia ini itu jika kami kata
        katanya kita menurut mereka namun oleh pada saya sebelum selain selepas sementara
        tetapi untuk""".split()
    )
    question_words = frozenset("siapa apa apakah bila bilakah mengapa kenapa bagaimana".split())
    introduction = "saya"
    not_nouns = r"^(?:me[mn]\w{5}|ber\w{4}|di\w{3,}(?:kan|i)$|ter\w{4})"

    def stem(self, word: str) -> str:
        import simplemma

        return simplemma.lemmatize(word, "ms").lower()

    def pronounce(self, word: str) -> str:
        return without_accents(_SOUNDS(word))


LANGUAGE = Malay(
    "ms",
    MalayNumbers(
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
