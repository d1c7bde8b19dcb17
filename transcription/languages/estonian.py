import re
from collections.abc import Iterator
from itertools import groupby, islice, product

from transcription.languages.base import Language, without_accents
from transcription.languages.numbers import Numbers
from transcription.phonetics.rules import SoundRules

# Length is left out, as is voice: b, d and g are the short p, t and k.
_SOUNDS = SoundRules(
    """
    tš>ʧ [šž]+>ʃ sh>ʃ [bp]+>p [dt]+>t [gkq]+>k c(?=[ei])>ts ck?>k x>ks [sz]+>s [vw]+>v n(?=[gk])>ŋ
    õ+>ɤ ä+>æ ö+>ø ü+>y y>i a+>a e+>e i+>i o+>o u+>u l+>l m+>m n+>n r+>r f+>f h+>h
    """
)
_ORDINALS = "null esimene teine kolmas neljas viies kuues seitsmes kaheksas üheksas kümnes".split()
_GENITIVES = "null ühe kahe kolme nelja viie kuue seitsme kaheksa üheksa".split()
_ACCENTED = {"a": "aä", "o": "oõö", "u": "uü"}
# A shorter word that the dictionary lacks is more often a name, such as USA.
SHORTEST_RESPELT, MOST_SPELLINGS = 5, 150


class EstonianNumbers(Numbers):
    def cardinal(self, number: int) -> str:
        return re.sub(r"^üks(?=sada)|^üks (?=tuhat)", "", super().cardinal(number))

    def variants(self, said: str) -> list[str]:
        return [said, re.sub("^tuhat", "üks tuhat", re.sub("^sada", "ükssada", said))]

    def ordinal(self, number: int) -> str:
        """Spell an ordinal in the nominative. CLDR has no Estonian ordinals."""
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
    titles = frozenset("hr Hr pr Pr dr Dr prof Prof nn nt sh vt vrd Mr".split())
    short_forms = frozenset("jms tn mnt".split())
    sentence_openers = frozenset(
        """aga eile ent ja ka kas kes kui kuid ma me meie mis nad need neist nii nüüd oma praegu
        samas seal seda see selle sellest siis ta tema täna""".split()
    )
    dots_ordinals = True
    question_words = frozenset("kes mis millal kus miks kuidas kas".split())
    introduction = "mina olen"
    not_nouns = r"\w{2}(?:b|vad|sid|nud|tud|dud|takse|dakse|ti|selt|mata)$"
    joins_compounds = True

    def is_common(self, word: str) -> bool:
        import simplemma

        return simplemma.is_known(word, "et")

    def stem(self, word: str) -> str:
        import simplemma

        known = (way for way in _with_accents(word) if simplemma.is_known(way, "et"))
        return simplemma.lemmatize(next(known, word), "et").lower()

    def pronounce(self, word: str) -> str:
        return without_accents(_SOUNDS(word))


def _with_accents(word: str) -> Iterator[str]:
    """Yield a word, and then what it may be if it was typed on a keyboard without õ, ä, ö and ü."""
    vowels = _ACCENTED if word.isascii() and len(word) >= SHORTEST_RESPELT else {}
    # A long vowel is two letters with the same accent.
    runs = [(letter, len(list(run))) for letter, run in groupby(word)]
    ways = ([way * count for way in vowels.get(letter, letter)] for letter, count in runs)
    return islice(map("".join, product(*ways)), MOST_SPELLINGS)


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
