import re

import Stemmer

from transcription.languages.base import Language, without_accents
from transcription.languages.numbers import Numbers
from transcription.phonetics.rules import SoundRules

# Most speakers say c and z as s, and ll as y.
_SOUNDS = SoundRules(
    """
    ch>ʧ c(?=[eiéí])>s c>k qu>k z>s ll>j y(?!V)>i y>j ñ>ɲ gü>gw gu(?=[eiéí])>g g(?=[eiéí])>x
    j>x ^x>s x>ks h> v>b rr>r i(?=V)>j u(?=V)>w
    """,
    vowels="aeiouáéíóú",
)


class SpanishNumbers(Numbers):
    articles = frozenset({"un", "una"})
    time_pattern = r"\b(?:a|son|es|hasta|desde|sobre|hacia) las? \d+:\d\d"
    # A century takes Roman numerals, so digits would be wrong for it.
    idiom_pattern = r"siglos? |\w* cien por cien\b|por cien\b"

    def variants(self, said: str) -> list[str]:
        # A bare "un" or "una" is left out, since after "dos mil" it is usually the article.
        short = re.sub("(primer|tercer| y un)o$", r"\1", said)
        feminine = re.sub("(veintiun| y un)o$", r"\1a", said).replace("cientos", "cientas")
        feminine = feminine.replace("quinientos", "quinientas")
        return [said, re.sub("veintiuno$", "veintiún", short), feminine]

    def fraction(self, digits: str) -> str:
        is_one_number = len(digits) <= 3 and not digits.startswith("0")
        return self.cardinal(int(digits)) if is_one_number else self.digits(digits)

    def uninflected(self, said: str) -> str:
        said = re.sub(r"\b(veinti|\w+nta y )(?:ún|una?)\b", r"\1uno", said)
        return re.sub(r"\b(\w{3,}cient|quinient)as\b", r"\1os", said)

    def written_ordinal(self, number: int) -> str:
        return f"{number}.º"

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
    titles = frozenset(
        """Sr Sra Sres Srta Dr Dra Dña Prof Gral Lic Ing Mons Sta Sto Avda Av EE Mr""".split()
    )
    short_forms = frozenset("UU Cía aprox dcha izq tel".split())
    before_numbers = frozenset("No art Art vol".split())
    sentence_openers = frozenset(
        """a además ahora al allí aunque como con cuando de desde después el él ella ellos en es
        esa ese eso esta este esto estos hay hoy la las lo los mientras no para pero por qué
        se según si sí sin su sus también tras un una y ya yo""".split()
    )
    question_words = frozenset("quién qué cuándo dónde cuál cómo cuánto cuántos".split())
    introduction = "soy"
    not_nouns = r"\w{2}(?:mente|[ae]ndo|[ae]ron|aban?|[aei]r[aá]n?|[aei]rse|ó)$"

    def stem(self, word: str) -> str:
        return str(Stemmer.Stemmer("spanish", 0).stemWord(without_accents(word)))

    def pronounce(self, word: str) -> str:
        return without_accents(_SOUNDS(word))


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
