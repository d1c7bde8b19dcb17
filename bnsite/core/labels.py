"""A label that people have typed in several ways is one label."""

import unicodedata
from collections import Counter
from collections.abc import Iterable


def usual_spellings(labels: Iterable[str]) -> dict[str, str]:
    """Map each label to the commonest that differs from it only in case, form or a full stop."""
    usual: dict[str, str] = {}
    return {
        label: usual.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        for label, _ in Counter(labels).most_common()
    }
