"""Serve a file in the byte ranges that a player asks for. Django has nothing for this."""

import re

from django.db.models.fields.files import FieldFile
from django.http import HttpResponse, HttpResponseBase

from bnsite.core.downloads import streamed
from bnsite.core.storage import Stored


def ranged_response(header: str, file: FieldFile, media_type: str) -> HttpResponseBase:
    size = file.size
    asked = byte_range(header, size)
    if asked is not None and not asked:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    span = asked or range(size)
    headers = {"Accept-Ranges": "bytes", "Content-Length": len(span), "Cache-Control": "private"}
    if asked:
        headers["Content-Range"] = f"bytes {span.start}-{span.stop - 1}/{size}"
    return streamed(Stored(file).open("rb"), span, media_type, headers, 206 if asked else 200)


def byte_range(header: str, size: int) -> range | None:
    """Return the bytes that a Range header asks for.

    The result is None for a header to ignore, and empty for one that cannot be met.
    """
    match = re.fullmatch(r"bytes=(\d{0,19})-(\d{0,19})", header.strip())
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    if last and int(last) < int(first):
        return None
    return range(min(int(first), size), min(int(last or size) + 1, size))
