import re


class SoundRules:
    """Letters to phones. At each place the first rule that fits wins; other letters stand as is.

    A rule is `pattern>phones`. Patterns are regular expressions without capturing groups, in which
    V is any vowel letter and C any consonant letter.
    """

    def __init__(self, rules: str, vowels: str = "aeiou") -> None:
        patterns, self._phones = zip(*(rule.rsplit(">", 1) for rule in rules.split()), strict=True)
        either = "|".join(f"({pattern})" for pattern in patterns)
        self._pattern = re.compile(either.replace("V", f"[{vowels}]").replace("C", f"[^{vowels}]"))

    def __call__(self, word: str) -> str:
        phones = self._pattern.sub(lambda match: self._phones[(match.lastindex or 0) - 1], word)
        return phones.replace("'", "")
