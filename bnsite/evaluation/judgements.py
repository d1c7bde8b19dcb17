"""Queries, and which recordings or stories answer them."""

import re
from pathlib import Path
from typing import Any

from bnsite.archive.file_matching import RecordingNames
from bnsite.core.json_lines import read_rows
from transcription.errors import TextError
from transcription.lm.articles import read_lines

MOST_QUERIES = 5000


def read_judged(
    queries: tuple[Path, str], qrels: tuple[Path, str] | None, names: RecordingNames
) -> list[dict[str, Any]]:
    """Each file is its path and its name. Raises TextError."""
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
            raise TextError(f"{queries[1]} has more than {MOST_QUERIES:,} queries.")
    for number, line in enumerate(read_lines(*qrels) if qrels else (), 1):
        if line.strip() and qrels:
            where = f"Line {number} of {qrels[1]}"
            match = re.fullmatch(r"(\S+)\s+\S+\s+(.+?)\s+(\S+)", line.strip())
            if not match or match[1] not in judged:
                raise TextError(f"{where} is not “query 0 recording grade” for one of the queries.")
            judged[match[1]]["relevant"].append(_judgement(match[2], match[3], names, where))
    for query in judged.values():
        query["relevant"] = [own for own in query["relevant"] if own[2] > 0]
    if not any(query["relevant"] for query in judged.values()):
        raise TextError(
            f'No query in {queries[1]} has anything "relevant". Add that, or a file of judgements.'
        )
    return list(judged.values())


def _judgement(typed: str, grade: object, names: RecordingNames, where: str) -> list[Any]:
    """A recording's name, perhaps with `@` and a time in seconds."""
    timed = re.fullmatch(r"(.+)@(\d{1,6}(?:\.\d+)?)", typed)
    recording, fault = names.match(timed[1] if timed else typed)
    if not re.fullmatch(r"-?\d{1,3}(\.\d+)?", str(grade)):
        fault = f"The grade “{grade}” is not a number."
    if fault:
        raise TextError(f"{where}: {fault}")
    return [recording, float(timed[2]) if timed else None, float(str(grade))]
