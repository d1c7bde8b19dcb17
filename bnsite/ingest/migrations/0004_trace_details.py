"""Say which details came from the files themselves, and which spreadsheet rows have been used.

Where that cannot be told, a detail counts as a person's, and no file's name overwrites it.
"""

import re
import unicodedata
from collections import defaultdict
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from django.db import migrations


def key_of(name: str) -> str:
    plain = unicodedata.normalize("NFC", name).strip().casefold().replace("\\", "/")
    parts = re.sub(r"[\s_-]+", " ", plain.rpartition("/")[2]).split(".")
    while len(parts) > 1 and re.fullmatch(r"\d?[a-z][a-z0-9 ]{0,11}|\d{3}", parts[-1]):
        parts.pop()
    return ".".join(parts)[:255]


def is_listed(row: Any, filename: str) -> bool:
    listed = "/" + row.name.replace("\\", "/").casefold()
    ways = (f"/{way}".casefold() for way in (filename, filename.rpartition(".")[0]))
    return any(way.endswith(listed) or listed.endswith(way) for way in ways)


def own_details(recording: Any, listed: set[str]) -> dict[str, Any]:
    own = {}
    if recording.title == PurePosixPath(recording.filename).stem:
        own["title"] = recording.title
    for name in ("channel", "programme"):
        if (value := getattr(recording, name)) and value in recording.filename.replace("_", " "):
            own[name] = value
    when = {name: value for name in ("date", "time") if (value := getattr(recording, name))}
    if when and recording.imported_as == " ".join(map(str, when.values())):
        own |= when | ({"zone": recording.zone} if recording.zone else {})
    return {name: value for name, value in own.items() if name not in listed}


def trace(apps: Any, editor: Any) -> None:
    Expected = apps.get_model("ingest", "Expected")
    recordings = apps.get_model("archive", "Recording")._base_manager
    rows: dict[tuple[int, str], list[Any]] = defaultdict(list)
    for row in Expected.objects.all():
        row.stem = key_of(row.name)
        rows[row.collection_id, row.stem].append(row)
    files = recordings.exclude(filename="").order_by("pk")
    ids = iter(list(files.values_list("pk", flat=True)))
    while some := list(files.filter(pk__in=list(islice(ids, 500)))):
        for recording in some:
            listed: set[str] = set()
            for row in rows.get((recording.collection_id, key_of(recording.filename)), ()):
                if is_listed(row, recording.filename):
                    row.recording_id = recording.pk
                    listed.update(row.details)
            recording.own_details = own_details(recording, listed)
        recordings.bulk_update(some, ["own_details"])
    every = [row for own in rows.values() for row in own]
    Expected.objects.bulk_update(every, ["stem", "recording"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("ingest", "0003_details_by_source")]
    operations = [migrations.RunPython(trace, migrations.RunPython.noop)]
