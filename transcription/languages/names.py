"""The languages that can be asked for: those that Whisper knows."""

import re

CODES = """
    af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha
    haw he hi hr ht hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr
    ms mt my ne nl nn no oc pa pl ps pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg
    th tk tl tr tt uk ur uz vi yi yo yue zh
""".split()


def language_code(typed: str) -> str | None:
    """Return the code for a language typed as "en", "EN", "en-GB", "eng" or "English", or None."""
    first_part = re.split("[-_]", typed.strip().lower())[0]
    if first_part in CODES:
        return first_part
    from babel.core import get_global

    if (short := get_global("language_aliases").get(first_part)) in CODES:
        return str(short)
    return next((code for code in CODES if language_name(code).lower() == first_part), None)


def language_name(code: str) -> str:
    """Return a language's name in English."""
    from babel import Locale

    return str(Locale("en").languages["jv" if code == "jw" else code])
