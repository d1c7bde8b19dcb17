"""How a language says its numbers. The spellings are Unicode CLDR's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, ClassVar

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

    # May stand between the parts of one number: "two thousand and ten".
    conjunction: ClassVar[str] = ""
    # After this word, the conjunction may stand between two numbers instead.
    range_opener: ClassVar[str] = ""
    # After one of these, an ordinal is likelier a fraction or a length: "a thirty second delay".
    articles: ClassVar[frozenset[str]] = frozenset()
    # A regular expression for a time, written as "7:30", with the words that show it to be one.
    time_pattern: ClassVar[str] = "(?!)"
    # A regular expression for a number that stays in words, starting at the word before it.
    idiom_pattern: ClassVar[str] = "(?!)"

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
        """Return the ways in which people say a number, starting with the given one."""
        return [said]

    def round_numbers(self) -> dict[str, str]:
        """Map the ways of saying a number that CLDR lacks to their digits."""
        return {}

    def uninflected(self, said: str) -> str:
        """Give each number in lower-case text the form that its digits are read in."""
        return said

    def digits(self, digits: str) -> str:
        return " ".join(self.cardinal(int(digit)) for digit in digits)

    def fraction(self, digits: str) -> str:
        """Say what follows the decimal mark."""
        return self.digits(digits)

    def amount(self, written: str) -> str:
        """Say a number that is written with this language's group and decimal marks."""
        whole, _, fraction = written.partition(self.decimal_mark)
        whole = "".join(filter(str.isdecimal, whole))
        is_code = len(whole) > MOST_DIGITS or (whole.startswith("0") and len(whole) > 1)
        said = self.digits(whole) if is_code else self.cardinal(int(whole))
        return f"{said} {self.point} {self.fraction(fraction)}" if fraction else said

    @cached_property
    def _engine(self) -> RbnfEngine:
        from unicode_rbnf import RbnfEngine

        return RbnfEngine.for_language(self.code)

    @cache  # noqa: B019 - there is one instance for each language, and it lives for ever.
    def _spell(self, number: int, rules: str) -> str:
        return self._engine.format_number(number, ruleset_names=[rules]).text.replace("\xad", "")
