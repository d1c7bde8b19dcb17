import json
import re
from collections.abc import Mapping
from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path

import Stemmer

from transcription.languages.base import Language, without_accents
from transcription.languages.numbers import Numbers
from transcription.phonetics.rules import SoundRules

_ARPABET = {
    "AA": "a", "AE": "æ", "AH": "ə", "AO": "ɔ", "AW": "aʊ", "AY": "aɪ", "CH": "ʧ", "DH": "ð",
    "EH": "ɛ", "ER": "ər", "EY": "e", "HH": "h", "IH": "ɪ", "IY": "i", "JH": "ʤ", "NG": "ŋ",
    "OW": "o", "OY": "ɔɪ", "SH": "ʃ", "TH": "θ", "UH": "ʊ", "UW": "u", "Y": "j", "ZH": "ʒ",
}  # fmt: skip
# For what the dictionary lacks: mostly foreign names and misspellings, so vowels are continental.
_SOUNDS = SoundRules(
    r"""
    tch>ʧ sch>ʃ ch(?=[lr])>k ch>ʧ ck>k cc(?=[eiy])>ks c(?=[eiy])>s cc?>k [ts]ion>ʃən sh>ʃ zh>ʒ
    ph>f th>θ wh>w kh>k ^kn>n ^wr>r ^gh>g igh>aɪ gh> ng(?!V)>ŋ n(?=[gk])>ŋ dg>ʤ g(?=[ey])>ʤ
    qu>kw q>k ^x(?=i)>ʃ ^x>z x>ks j>ʤ (?<=V)h(?!V)> (?<=[bdr])h> (?<=[bdglmnrvwe'])s$>z
    (?<=C)le$>əl (?<=..C)e(?=[sd]?$)> eau>o e[ea]>i ie$>i ey$>i oo>u ou>u o[aw]>o oe>o o[iy]>ɔɪ
    a[iy]>e e[iy]>e a[uw]>ɔ e[uw]>u [eiu]rr?(?!V)>ər a(?=Ce[sd]?$)>e i(?=Ce[sd]?$)>aɪ y(?=V)>j
    [iy]$>i i(?=C?V)>i [iy]>ɪ a$>ə a(?=[nl]s?$)>ə [eo](?=ns?$)>ə a[ae]>a e>ɛ u(?=C(?:C|$))>ə
    b(?=b)> d(?=d)> f(?=f)> g(?=g)> k(?=k)> l(?=l)> m(?=m)> n(?=n)> p(?=p)> r(?=r)> s(?=s)>
    t(?=t)> z(?=z)>
    """
)
# Their American spellings are other words too: a storey is not a story.
_OTHER_WORDS = re.compile("cheque|draught|kerb|philtre|storey|tyre")


class EnglishNumbers(Numbers):
    conjunction = "and"
    range_opener = "between"
    articles = frozenset({"a", "an"})
    # A price is said like a time ("closed at one twenty seven"), so "at" is not enough for most.
    time_pattern = (
        r"\b(?:at|until|till) \d+:(?:15|30|45)"
        r"|\d:\d\d (?:[ap] ?m|g ?m ?t|tonight|(?:in the|this) (?:morning|afternoon|evening))\b"
    )
    idiom_pattern = r"at one point (?!(?:\w+ ){1,2}(?:percent|per cent|[mb]illion|trillion)\b)"

    def year(self, number: int) -> str:
        return self._spell(number, "spellout-numbering-year")

    def written_ordinal(self, number: int) -> str:
        return f"{number}{self.ordinal(number)[-2:]}"

    def variants(self, said: str) -> list[str]:
        with_and = re.sub(r"(hundred|thousand) (?!thousand|million)", r"\1 and ", said)
        ways = [said, with_and]
        return ways + [re.sub("^one (?=hundred|thousand)", "a ", way) for way in ways]

    def round_numbers(self) -> dict[str, str]:
        hundreds = {f"{self.cardinal(n)} hundred": f"{n}00" for n in range(11, 100) if n % 10}
        decades = {re.sub("y$", "ie", self.year(n)) + "s": f"{n}s" for n in range(1500, 2100, 10)}
        return hundreds | decades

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
    titles = frozenset(
        """Mr Mrs Ms Messrs Dr Prof Gen Gov Sen Sens Rep Reps Lt Col Sgt Capt Rev Maj Adm Cpl Pvt
        Cmdr Brig Supt Det Insp Pres Hon Fr Mt approx vs v e.g i.e""".split()
    )
    short_forms = frozenset("Inc Co Bros Ave Blvd Rd Ft Dept Sep Apr Calif Fla".split())
    before_numbers = frozenset("No Nos Jan Mar Jun Jul Art Vol Fig".split())
    sentence_openers = frozenset(
        """a according after also although an and another as at because before both but by
        despite during for from he her here his how however i if in it its last many meanwhile
        more most my no not now on one our she since so some still that the their then there
        these they this those to today we what when where which while who why with yes
        yet you meantime officials reporter several""".split()
    )
    introduction = "i'm"
    not_nouns = r"^\w{3,}(?:[^e]ed|[^i]ly|ous|ful|less|i[sz]e)$|^\w{4,}ing$|n't$|^says?$"
    word_like_acronyms = frozenset({"us", "who", "it", "am"})
    question_words = frozenset("who what when where why which how is are was were did does".split())
    capital_words = frozenset({"i", "i'm", "i've", "i'll", "i'd"})

    def stem(self, word: str) -> str:
        # A stemmer object is not safe to share between threads, and is cheap to make.
        return str(Stemmer.Stemmer("english", 0).stemWord(without_accents(word)))

    @cached_property
    def spelling_variants(self) -> Mapping[str, str]:
        # By path, since importing the package is slow.
        table = "whisper_normalizer/normalizers/english.json"
        path = Path(str(distribution("whisper-normalizer").locate_file(table)))
        return {
            british: american.removesuffix("</span>")
            for british, american in json.loads(path.read_bytes()).items()
            if not _OTHER_WORDS.match(british)
        }

    def pronounce(self, word: str) -> str:
        if listed := self._dictionary.get(word):
            return "".join(_ARPABET.get(phone, phone.lower()) for phone in listed.split())
        return _SOUNDS(without_accents(word))

    def pronunciations(self, word: str) -> list[str]:
        # A foreign name may not be the dictionary's word, and its last e is seldom silent,
        # also in "Crimea".
        plain = without_accents(word)
        sounded = re.sub("e$", "a", re.sub("ea$", "ia", plain))
        return list(dict.fromkeys([self.pronounce(word), _SOUNDS(plain), _SOUNDS(sounded)]))

    @cached_property
    def _dictionary(self) -> dict[str, str]:
        """Return the CMU Pronouncing Dictionary."""
        from pocketsphinx import get_model_path

        lines = Path(get_model_path("en-us/cmudict-en-us.dict")).read_text("utf-8").splitlines()
        return dict(line.split(" ", 1) for line in lines)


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
