"""Rows of {"id", "text", ...}, one on each line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transcription.errors import TextError
from transcription.lm.articles import MOST_TEXT, read_lines

LONGEST_ID = 255
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Row:
    # Such as "Line 3 of stories.jsonl".
    where: str
    # With their names in lower case.
    fields: dict[str, Any]

    @property
    def id(self) -> str:
        return self.string("id", LONGEST_ID, required=True)

    @property
    def text(self) -> str:
        return self.string("text", required=True)

    def string(self, field: str, longest: int = 10**6, required: bool = False) -> str:
        value = self.fields.get(field)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, bool | list | dict) or _UNSTORABLE.search(str(value)):
            raise TextError(f'{self.where} has a "{field}" that is not text.')
        text = "" if value is None else str(value).strip()
        if required and not text:
            raise TextError(f'{self.where} has no "{field}".')
        if len(text) > longest:
            raise TextError(f'{self.where} has a "{field}" of over {longest:,} characters.')
        return text


def read_rows(path: Path, name: str | None = None) -> Iterator[Row]:
    """Yield the rows of a file of JSON lines.

    Raises TextError, also for an id that comes twice and for a file with no rows.
    """
    name = name or str(path)
    places: dict[str, str] = {}
    for row in rows_in(path, name):
        if (first := places.setdefault(row.id, row.where)) != row.where:
            raise TextError(f"{row.where} repeats the id “{row.id}” of line {first.split()[1]}.")
        yield row
    if not places:
        raise TextError(f"{name} has no rows.")


def rows_in(path: Path, name: str, most: int = MOST_TEXT) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path, name, most), 1):
        # An export may have comments, or stand in a Markdown fence.
        if not line.strip() or line.lstrip().startswith(("#", "//", "```")):
            continue
        where = f"Line {number} of {name}"
        try:
            fields = {key.strip().lower(): value for key, value in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError) as error:
            raise TextError(f"{where} is not a JSON object; give one on each line.") from error
        yield Row(where, fields)
