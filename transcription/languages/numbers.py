"""How a language says its numbers. The spellings are Unicode CLDR's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

# Longer runs of digits are codes, not amounts.
MOST_DIGITS = 15


@dataclass(frozen=True, eq=False)
class Numbers:
    code: str
    decimal_mark: str
    group_marks: str
    point: str
    percent: str
    # Symbol -> (singular, plural).
    currencies: Mapping[str, tuple[str, str]]
    # What may follow an amount of money, such as "bn" or "billion" -> how it is said.
    scales: Mapping[str, str]
    # A regular expression whose one group is the digits.
    ordinal_pattern: str
    ordinal_rules: str = "spellout-ordinal"
    # Words after which a Roman numeral counts ("World War II") rather than ranks ("Charles III").
    counted: frozenset[str] = field(default_factory=frozenset)

    def cardinal(self, number: int) -> str:
        return self._spell(number, "spellout-numbering")

    def ordinal(self, number: int) -> str:
        return self._spell(number, self.ordinal_rules)

    def year(self, number: int) -> str:
        return self.cardinal(number)

    def regnal(self, number: int) -> str:
        return self.ordinal(number)

    def time(self, hour: int, minute: int) -> str:
        return f"{self.cardinal(hour)} {self.cardinal(minute)}" if minute else self.cardinal(hour)

    def written_ordinal(self, number: int) -> str:
        return f"{number}."

    def variants(self, said: str) -> list[str]:
        """Other ways in which people say the same number."""
        return [said]

    def digits(self, digits: str) -> str:
        return " ".join(self.cardinal(int(digit)) for digit in digits)

    def amount(self, written: str) -> str:
        """Say a number that is written with this language's group and decimal marks."""
        whole, _, fraction = written.partition(self.decimal_mark)
        whole = "".join(filter(str.isdecimal, whole))
        is_code = len(whole) > MOST_DIGITS or (whole.startswith("0") and len(whole) > 1)
        said = self.digits(whole) if is_code else self.cardinal(int(whole))
        return f"{said} {self.point} {self.digits(fraction)}" if fraction else said

    @cached_property
    def _engine(self) -> "RbnfEngine":
        from unicode_rbnf import RbnfEngine

        return RbnfEngine.for_language(self.code)

    @cache  # noqa: B019 - there is one instance for each language, and it lives for ever.
    def _spell(self, number: int, rules: str) -> str:
        return self._engine.format_number(number, ruleset_names=[rules]).text.replace("\xad", "")
