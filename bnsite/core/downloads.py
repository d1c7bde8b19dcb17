"""Responses that a browser saves as files."""

import asyncio
import csv
import io
import re
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from typing import IO

from django.db import connection
from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

BLOCK = 256 * 1024


def text_download(text: str, name: str, suffix: str, media_type: str) -> HttpResponse:
    return HttpResponse(text, f"{media_type}; charset=utf-8", headers=_saved_as(name, suffix))


def csv_download(rows: Iterable[Sequence[object]], name: str) -> HttpResponse:
    # The mark tells Excel that this is UTF-8.
    text = io.StringIO()
    text.write("\ufeff")
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    return text_download(text.getvalue(), name, "csv", "text/csv")


def file_download(
    file: IO[bytes], name: str, suffix: str, media_type: str
) -> StreamingHttpResponse:
    size = file.seek(0, io.SEEK_END)
    headers = _saved_as(name, suffix) | {"Content-Length": str(size)}
    return streamed(file, range(size), media_type, headers)


def streamed(
    file: IO[bytes], span: range, media_type: str, headers: Mapping[str, object], status: int = 200
) -> StreamingHttpResponse:
    # A player may hold the response open for hours, and a pool's connections are few.
    if not connection.in_atomic_block:
        connection.close()
    return StreamingHttpResponse(_blocks(file, span), media_type, status=status, headers=headers)


async def _blocks(file: IO[bytes], span: range) -> AsyncIterator[bytes]:
    # Asynchronous, because Django reads any other iterator into memory before it sends a byte.
    with file:
        await asyncio.to_thread(file.seek, span.start)
        for start in span[::BLOCK]:
            yield await asyncio.to_thread(file.read, min(BLOCK, span.stop - start))


def _saved_as(name: str, suffix: str) -> dict[str, str]:
    plain = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]+', " ", name).strip(" .")[:120] or "bnsite"
    return {"Content-Disposition": content_disposition_header(True, f"{plain}.{suffix}") or ""}


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts as a formula does."""
    is_formula = isinstance(cell, str) and re.match(r"\s*[=+@-]|[\t\r]", cell)
    return f"'{cell}" if is_formula else cell
