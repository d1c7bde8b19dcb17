from typing import Any

from django.core.paginator import Page


def steps_from(page: Page[Any]) -> dict[str, int]:
    """Return the numbers of the pages on either side, or zero, for pages.html."""
    return {"previous": page.number - 1, "next": page.number + 1 if page.has_next() else 0}
