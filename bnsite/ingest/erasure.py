"""Forget how recordings came in, once they are being deleted for good."""

from collections import defaultdict

from django.db.models import QuerySet

from bnsite.archive.file_matching import is_same_path
from bnsite.archive.models import Recording
from bnsite.ingest.models import Expected, Sheet, Upload
from transcription.scoring.pairing import stem_of


def forget(recordings: QuerySet[Recording]) -> None:
    """Delete their uploads, and the rows that spreadsheets have for their files."""
    uploads = Upload.objects.filter(recording__in=recordings)
    # An upload stays in the collection that its recording may have been moved from.
    files = {
        *recordings.exclude(filename="").values_list("collection", "filename"),
        *uploads.values_list("collection", "name"),
    }
    others = Recording.everything.exclude(pk__in=recordings)
    namesakes = others.filter(filename__in={name for _, name in files})
    by_collection: dict[int, set[str]] = defaultdict(set)
    for collection, name in files - set(namesakes.values_list("collection", "filename")):
        by_collection[collection].add(name)
    for collection, names in by_collection.items():
        _forget_rows(collection, names)
    uploads.filter(stamp="").delete()
    # A watched folder still has the file, and must not bring it back.
    uploads.update(message="")


def _forget_rows(collection: int, names: set[str]) -> None:
    by_stem: dict[str, list[str]] = defaultdict(list)
    for name in names:
        by_stem[stem_of(name)].append(name)

    def is_theirs(listed: str) -> bool:
        stem = stem_of(listed)
        return any(listed == stem or is_same_path(listed, name) for name in by_stem.get(stem, ()))

    expected = Expected.objects.filter(collection=collection, stem__in=by_stem)
    expected.filter(pk__in=[row.pk for row in expected if is_theirs(row.name)]).delete()
    for sheet in Sheet.objects.filter(collection=collection).iterator(1):
        kept = [row for row in sheet.rows if not is_theirs(row[1].get("file", ""))]
        if not kept:
            sheet.delete()
        elif len(kept) < len(sheet.rows):
            Sheet.objects.filter(pk=sheet.pk).update(rows=kept)
