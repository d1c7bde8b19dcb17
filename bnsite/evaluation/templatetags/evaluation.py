from collections.abc import Iterable
from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

from bnsite.evaluation.boundary_scores import REFERENCE
from bnsite.evaluation.columns import Column

register = template.Library()

KINDS = {"S": "substituted", "D": "deleted", "I": "inserted"}


@register.filter
def aligned_words(columns: Iterable[Column]) -> SafeString:
    return mark_safe("".join(map(_column, columns)))


@register.filter
def p_value(p: float | None) -> str:
    return "" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


@register.filter
def at(items: list[object], index: int) -> object:
    return items[index]


@register.filter
def partly_scored(found: dict[str, Any]) -> list[str]:
    """Say which rows of boundary scores are of fewer recordings than the others."""
    whole = len(found["recordings"])
    fewer = {
        "Reference text" if row["text"] == REFERENCE else row["method"]: row["recordings"]
        for row in found["rows"]
        if row["recordings"] < whole
    }
    return [
        f"{name} is scored on only {count} of the {whole} recordings, so its figures cannot be "
        f"compared with the others."
        for name, count in fewer.items()
    ]


def _column(column: Column) -> str:
    cells = [f"<b>{escape(column.said)}</b>"]
    for kind, word in column.heard:
        if kind in KINDS:
            cells.append(
                f'<i class="{KINDS[kind]}" title="{KINDS[kind]}">{escape(word) or "—"}</i>'
            )
        else:
            cells.append(f"<i>{escape(word)}</i>")
    if column.time is None:
        return f"<span>{''.join(cells)}</span>"
    tag = "button" if column.is_wrong else "span"
    return f'<{tag} data-time="{column.time:.2f}">{"".join(cells)}</{tag}>'
