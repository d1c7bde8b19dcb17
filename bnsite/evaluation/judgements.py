"""Queries, and which recordings or stories answer them."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from bnsite.archive.file_matching import RecordingNames
from bnsite.core.json_lines import read_rows
from transcription.errors import TextError
from transcription.lm.articles import read_lines
from transcription.words import Seconds

MOST_QUERIES = 5000


class NamedFile(NamedTuple):
    path: Path
    # As its uploader knows it.
    name: str


class Judgement(NamedTuple):
    """How well a recording, or its story at a time, answers a query. It is stored as a list."""

    recording: int
    time: Seconds | None
    grade: float


def read_judged(
    queries: NamedFile, qrels: NamedFile | None, names: RecordingNames
) -> list[dict[str, Any]]:
    """Read queries with their relevance judgements, as a plan stores them. Raises TextError."""
    judged: dict[str, dict[str, Any]] = {}
    for row in read_rows(*queries):
        listed = row.fields.get("relevant") or []
        listed = listed if isinstance(listed, list | dict) else [listed]
        grades = listed if isinstance(listed, dict) else dict.fromkeys(map(str, listed), 1)
        relevant = [_judgement(name, grade, names, row.where) for name, grade in grades.items()]
        judged[row.id] = {
            "id": row.id,
            "text": row.string("text", 500, required=True),
            "relevant": relevant,
        }
        if len(judged) > MOST_QUERIES:
            raise TextError(f"{queries.name} has more than {MOST_QUERIES:,} queries.")
    for number, line in enumerate(read_lines(*qrels) if qrels else (), 1):
        if line.strip() and qrels:
            where = f"Line {number} of {qrels.name}"
            match = re.fullmatch(
                r"(?P<query>\S+)\s+\S+\s+(?P<recording>.+?)\s+(?P<grade>\S+)", line.strip()
            )
            if not match or match["query"] not in judged:
                raise TextError(f"{where} is not “query 0 recording grade” for one of the queries.")
            judgement = _judgement(match["recording"], match["grade"], names, where)
            judged[match["query"]]["relevant"].append(judgement)
    for query in judged.values():
        query["relevant"] = [one for one in query["relevant"] if one.grade > 0]
    if not any(query["relevant"] for query in judged.values()):
        raise TextError(
            f'No query in {queries.name} has anything "relevant". Add that, or a file of '
            "judgements."
        )
    return list(judged.values())


def _judgement(typed: str, grade: object, names: RecordingNames, where: str) -> Judgement:
    """Read a recording's name, perhaps with `@` and a time in seconds."""
    timed = re.fullmatch(r"(?P<name>.+)@(?P<time>\d{1,6}(?:\.\d+)?)", typed)
    recording, fault = names.match(timed["name"] if timed else typed)
    if not re.fullmatch(r"-?\d{1,3}(\.\d+)?", str(grade)):
        fault = f"The grade “{grade}” is not a number."
    if fault:
        raise TextError(f"{where}: {fault}")
    assert recording is not None
    return Judgement(recording, float(timed["time"]) if timed else None, float(str(grade)))
