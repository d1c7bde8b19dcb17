"""Read articles from plain text or JSON Lines, gzipped or not, or from a zip of such files."""

import json
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO

from dateutil.parser import parse as parse_date

from transcription.errors import TextError
from transcription.formats.text import Budget, decoded_lines, stream_lines

# Characters after unpacking. A few kilobytes of gzip can hold far more.
MOST_TEXT = int(float(os.environ.get("BNSITE_LARGEST_TEXT_GB") or 2) * 10**9)
# Training takes about forty bytes of memory for each, so more text than this is sampled.
MOST_TRAINED = int(float(os.environ.get("BNSITE_TRAINED_TEXT_MB") or 200) * 10**6)
# Plain text has no articles of its own, so it is cut into passages of about this many characters.
PASSAGE = 2_000
_JSON_START = r'\s*(\{\s*("|$)|\[\s*(\{|$))'
# The parser fills what a date lacks from a default. With two, such a date reads two ways.
_DEFAULTS = datetime(2004, 1, 1), datetime(2008, 3, 3)
TEXT_FIELDS = ("text", "body", "content", "article")
ZIPPED_SUFFIXES = {"", ".txt", ".text", ".md", ".jsonl", ".ndjson", ".json", ".gz", ".htm", ".html"}


@dataclass(frozen=True)
class Article:
    text: str
    day: date | None = None
    # If it has one, the text opens with it too.
    title: str = ""


def read_articles(path: Path, name: str | None = None) -> Iterator[Article]:
    """Yield the articles in a file. Raises TextError, which calls the file `name`."""
    name = name or str(path)
    budget = Budget(name, MOST_TEXT)
    try:
        with path.open("rb") as file:
            if zipfile.is_zipfile(file):
                yield from _zipped(file, name, budget)
            else:
                yield from _articles(file, name, budget)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or locked with a password"
        raise TextError(f"{name} cannot be read ({cause}).") from error


def sampled(articles: Iterable[Article], characters: int) -> Iterator[Article]:
    """Yield evenly spread articles, up to MOST_TRAINED of their total `characters`."""
    seen = kept = 0
    for article in articles:
        seen += len(article.text)
        if kept * characters <= seen * MOST_TRAINED:
            kept += len(article.text)
            yield article


def read_lines(path: Path, name: str | None = None, most: int = MOST_TEXT) -> Iterator[str]:
    """Yield the lines of a file that may be as large as training text. Raises TextError."""
    return stream_lines(path, name or str(path), most)


def _zipped(file: IO[bytes], name: str, budget: Budget) -> Iterator[Article]:
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_TEXT:
            budget.spend(MOST_TEXT + 1)
        for member in archive.infolist():
            path = PurePosixPath(member.filename)
            if member.is_dir() or path.name.startswith(".") or path.name == "Thumbs.db":
                continue
            if path.suffix.lower() not in ZIPPED_SUFFIXES:
                raise TextError(f"{name} holds {path}, which is not plain text or JSON Lines.")
            with archive.open(member) as inner:
                yield from _articles(inner, f"{path} in {name}", budget)


def _articles(file: IO[bytes], name: str, budget: Budget) -> Iterator[Article]:
    numbered = enumerate(decoded_lines(file, name, budget), 1)
    lines = ((n, line) for n, line in numbered if line.strip())
    opening = list(islice(lines, 3))
    starts = [n for n, (_, line) in enumerate(opening) if re.match(_JSON_START, line)]
    if starts:
        # An export may open with a comment, or stand in a Markdown fence.
        for number, line in chain(opening[starts[0] :], lines):
            if not line.startswith("```"):
                yield _from_json(line, f"Line {number} of {name}")
    elif opening:
        yield from _passages(line for _, line in chain(opening, lines))


def _passages(lines: Iterable[str]) -> Iterator[Article]:
    passage: list[str] = []
    length = 0
    for line in lines:
        if length > PASSAGE and (length > 5 * PASSAGE or not line.lstrip()[0].islower()):
            yield Article("\n".join(passage))
            passage, length = [], 0
        passage.append(line.strip())
        length += len(passage[-1])
    yield Article("\n".join(passage))


def _from_json(line: str, where: str) -> Article:
    try:
        row = {key.strip().lower(): value for key, value in json.loads(line).items()}
    except (ValueError, AttributeError, RecursionError) as error:
        raise TextError(f"{where} is not a JSON object; give one article on each line.") from error
    text = next((row[field] for field in TEXT_FIELDS if isinstance(row.get(field), str)), None)
    if text is None:
        raise TextError(f'{where} has no "text".')
    title = row.get("title") or row.get("headline")
    if not isinstance(title, str):
        return Article(text, _day(row.get("date")))
    return Article(f"{title}\n{text}", _day(row.get("date")), title)


def _day(written: object) -> date | None:
    """Parse a date. One that lacks a part or reads two ways, as 01/02/2024 does, is unknown."""
    if not isinstance(written, str):
        return None
    orders = (False,) if re.match(r"\s*\d{4}", written) else (False, True)
    try:
        days = {
            parse_date(written, default=default, dayfirst=first, ignoretz=True).date()
            for first in orders
            for default in _DEFAULTS
        }
    except ValueError, OverflowError:
        return None
    return days.pop() if len(days) == 1 else None
