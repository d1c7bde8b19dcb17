"""The phrases with which people on air name themselves and one another, by language."""

from enum import IntEnum
from typing import NamedTuple


class Whose(IntEnum):
    """Whose name a cue gives. The value is how much the cue counts."""

    PREVIOUS = 2
    NEXT = 3
    OWN = 7


class Cue(NamedTuple):
    whose: Whose
    # For one sentence, in any case. {name} is a full name, {first} may be a given name alone,
    # {role} is a few words such as "VOA's" or "our correspondent", if they are there, {reporter} is
    # the last of those words, and {proper} is any name.
    pattern: str
    # A place or a programme could stand there too, so the name needs an uncommon word.
    is_loose: bool = False


OWN, NEXT, PREVIOUS = Whose.OWN, Whose.NEXT, Whose.PREVIOUS
# "Ana Brask, Harbour News, Tallinn."
SIGN_OFF = Cue(OWN, r"^{name},(?: for| para| untuk)? {proper}(?:,(?: in| en| di)? {proper})?\W*$")
# Not "Goldman Sachs reports earnings", nor "Ana Brask has more votes".
_HANDS_OVER = r"(?:reports|explains|has more)(?=\W*$|,| (?:from|on|now|live|for us|about)\b)"

CUES = {
    "en": [
        Cue(OWN, r"\b(?:i'm|i am)(?: your (?:host|presenter|moderator),?)? {name}"),
        Cue(OWN, r"\bmy name(?: is|'s) {first}"),
        Cue(OWN, r"(?:^|, )this is {name}(?:(?: speaking)?\W*$|,? reporting\b)", True),
        Cue(OWN, r"(?:^|, )this is {name},? (?:in|for|with|at) {proper}\W*$", True),
        Cue(NEXT, r"\bhere(?:'s| is)(?: more from)? {role}{name}", True),
        Cue(NEXT, r"{name}(?: (?:of|with|in) {proper})?,? " + _HANDS_OVER),
        Cue(NEXT, r"{reporter} {name},? (?:reports|explains|has more|is following|is here)\b"),
        Cue(NEXT, r"\b(?:correspondent|reporter),? {name},? (?:says|tells us)\b"),
        Cue(NEXT, r"{name},? (?:joins (?:us|me)|filed this|sent (?:us )?this)\b"),
        Cue(NEXT, r"{name},? has (?:the |this |our |more )?(?:details|latest|story|report)\b"),
        Cue(NEXT, r"{name},? is (?:(?:here )?with us|here (?:to|with)|on the line|standing by)\b"),
        Cue(NEXT, r"\b(?:more|details|report|question)(?: now| comes| is)? from {role}{name}"),
        Cue(NEXT, r"\b(?:joined(?: now)? by|joining (?:us|me)(?: now)? is) {role}{name}"),
        Cue(NEXT, r"\b(?:over|turn(?: now)?|let's (?:go|speak|talk)) to {role}{name}", True),
        Cue(NEXT, r"\b(?:turn|hand) (?:the call|it|things) (?:back )?over to {role}{name}"),
        Cue(NEXT, r"\b(?:over to you|back to you|go ahead), {first}"),
        Cue(NEXT, r"^{first}, (?:welcome|over to you|go ahead)\b"),
        Cue(PREVIOUS, r"^(?:\w+, )?(?:thanks|thank you)(?: (?:very|so) much| a lot)?,? {first}"),
        Cue(PREVIOUS, r"^{first}, (?:many )?(?:thanks|thank you)\b"),
        Cue(PREVIOUS, r"^that(?: was|'s| is) {role}{name}", True),
        Cue(PREVIOUS, r"^{role}{name},? (?:reporting|with that (?:report|story))\b"),
    ],
    "es": [
        Cue(OWN, r"\b(?:soy|les? (?:habla|saluda)) {name}"),
        Cue(OWN, r"\b(?:me llamo|mi nombre es) {first}"),
        Cue(NEXT, r"\b(?:informa|nos (?:lo )?(?:cuenta|explica|acompaña)) {role}{name}"),
        Cue(
            NEXT, r"{name},? (?:informa|nos (?:informa|cuenta|explica)|tiene (?:los|más) detalles)"
        ),
        Cue(NEXT, r"\badelante, {first}"),
        Cue(PREVIOUS, r"^¡?(?:muchas )?gracias,? {first}"),
    ],
    "ms": [
        Cue(OWN, r"(?:^|, |\bbersama )saya,? {name}"),
        Cue(OWN, r"\bnama saya(?: ialah)? {first}"),
        Cue(NEXT, r"{name},? (?:melaporkan|dengan laporan)\b"),
        Cue(NEXT, r"\b(?:ikuti|berikut) laporan {role}{name}"),
        Cue(PREVIOUS, r"^terima kasih,? {first}"),
    ],
    "et": [
        Cue(OWN, r"\b(?:mina|ma|stuudios) olen {name}"),
        Cue(OWN, r"\b(?:stuudios on|uudiseid loeb) {role}{name}"),
        Cue(OWN, r"\bminu nimi on {first}"),
        Cue(NEXT, r"\b(?:jätkab|lähemalt räägib|teeb ülevaate|vahendab) {role}{name}"),
        Cue(NEXT, r"{name} (?:jätkab|räägib lähemalt|teeb ülevaate|vahendab)\b"),
        Cue(PREVIOUS, r"^(?:suur )?(?:aitäh|tänan|tänud?),? {first}"),
    ],
}

# What follows one of these is a place or a thing, as in "our man in Addis Ababa reports".
BEFORE_NO_PERSON = frozenset({"at", "di", "el", "en", "in", "la", "near", "the"})
# Within a name, and not capitalised.
PARTICLES = "al|bin|binti|da|de|del|der|di|du|el|la|van|von"
# These may stand before a name, and are no part of it.
TITLES = frozenset(
    "admiral ambassador analyst anchor attorney captain chair chairman chairwoman chief colonel "
    "commissioner congressman congresswoman correspondent corresponsal dame datuk director doctor "
    "dr editor encik executive former general governor journalist judge korrespondent madam "
    "manager mayor minister mr mrs ms officer operator premier president presidente prime prof "
    "professor puan reporter reportera reportero representative reuters secretary senator señor "
    "señora sir speaker treasurer vice wartawan".split()
)
# A name that holds one of these is not a person's.
NOT_PERSONAL = frozenset(
    "africa african agency allah america american asian association bank berita broadcasting "
    "catholic channel city committee company council dad daily department dios edition english "
    "europe everybody everyone friday god herald honor honour house hurricane institute "
    "international jazeera journal kingdom kuala lord media ministry mom monday morning mum "
    "national nations network new news noticias office party police post press radio report "
    "republic saturday service states street sunday television the thursday times today "
    "tonight tribune tuesday tv union united university uudised voice watch wednesday weekend "
    "world".split()
)
