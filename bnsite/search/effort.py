"""How much work one query may cause. It is counted, not timed, so a busy host refuses no more."""

from bnsite.search.syntax import QueryError

# Each is about the microseconds that it adds to a page of results, on one core.
MOST = 900_000
PREFIX_TERM, PREFIX_POSTING, PHRASE_POSTING = 4, 0.03, 0.25
STORY_READ, BYTE_READ, BYTE_SEARCHED, OCCURRENCE = 12, 0.004, 0.0012, 0.25


class Effort:
    def __init__(self) -> None:
        self._spent = 0.0

    def spend(self, amount: float) -> None:
        """Raises QueryError."""
        self._spent += amount
        if self._spent > MOST:
            raise QueryError(
                "This query would take too long. Use rarer words with NEAR, ~ and *, use fewer of "
                "them, or narrow it by date or channel."
            )
