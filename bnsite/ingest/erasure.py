"""Forget how recordings came in, once they are being deleted for good.

The rows that a spreadsheet has applied to one have a key to it, and go with it.
"""

from django.db.models import QuerySet

from bnsite.archive.models import Recording
from bnsite.core.digests import digest_of
from bnsite.ingest.airings import SLOT, agree
from bnsite.ingest.details import MetadataRules
from bnsite.ingest.listed_names import FileIndex
from bnsite.ingest.models import Sheet, Upload
from bnsite.ingest.sheet_rows import Row, read_cells


def forget(recordings: QuerySet[Recording]) -> None:
    """Delete their uploads, and their rows in the spreadsheets that are not applied yet."""
    for sheet in Sheet.objects.filter(collection__in=recordings.values("collection")).iterator(1):
        _forget_rows(sheet, set(recordings.values_list("pk", flat=True)))
    uploads = Upload.objects.filter(recording__in=recordings)
    uploads.filter(stamp="").delete()
    # A watched folder still has the file, and must not bring it back.
    for pk, name in list(uploads.values_list("pk", "name")):
        uploads.filter(pk=pk).update(name=forgotten(name), message="", comes_with="", script=None)


def forgotten(name: str) -> str:
    """Return what stands in for the name of a deleted recording's file."""
    return f"deleted-{digest_of(name)[:16]}"


def _forget_rows(sheet: Sheet, ids: set[int]) -> None:
    every = Recording.everything.filter(collection=sheet.collection_id)
    details = {own["pk"]: own for own in every.values("pk", "filename", "title", *SLOT)}
    files = FileIndex[int]()
    for pk, own in details.items():
        files.add(pk, own["filename"], own["title"])

    def is_theirs(row: Row) -> bool:
        """One that gives another date or channel may be for another airing, or tomorrow's file."""
        found = files.find(row.name)
        meant = [pk for pk in (found.files if found else ()) if agree(details[pk], row.details)]
        return bool(meant) and ids.issuperset(meant)

    rows = read_cells(sheet.rows, MetadataRules())
    kept = [cells for cells, row in zip(sheet.rows, rows, strict=True) if not is_theirs(row)]
    if not kept:
        sheet.delete()
    elif len(kept) < len(sheet.rows):
        Sheet.objects.filter(pk=sheet.pk).update(rows=kept)
