"""Files of queries: lines of {"id", "text"}, and for an evaluation "relevant" too."""

from dataclasses import dataclass
from pathlib import Path

from bnsite.core.json_lines import read_rows
from bnsite.search.syntax import LONGEST_QUERY
from transcription.errors import TextError


@dataclass(frozen=True)
class NamedQuery:
    id: str
    text: str


def read_queries(path: Path, name: str | None = None) -> list[NamedQuery]:
    """Read a file of queries. Raises TextError."""
    queries = []
    for row in read_rows(path, name):
        if len(row.text) > LONGEST_QUERY:
            raise TextError(f"{row.where} has a query of over {LONGEST_QUERY} characters.")
        queries.append(NamedQuery(row.id, row.text))
    return queries
