from typing import Any

from django.core.paginator import Page


def steps_from(page: "Page[Any]") -> dict[str, int]:
    """What pages.html needs: the numbers of the pages on either side, or zero."""
    return {"previous": page.number - 1, "next": page.number + 1 if page.has_next() else 0}
