"""Spreadsheets' rows are kept, and a file that comes later gets what it would have got then."""

from collections.abc import Sequence
from itertools import groupby

from django.db.models import Exists, OuterRef, Q

from bnsite.archive.models import Collection, Recording
from bnsite.core.digests import digest_of
from bnsite.ingest.airings import Airing, add_rows
from bnsite.ingest.details import MetadataRules, typed, with_default_zone
from bnsite.ingest.listed_names import FileIndex, lookup_key
from bnsite.ingest.models import Expected


def keep_rows(collection: Collection, rows: Sequence[Expected]) -> None:
    """Keep one spreadsheet's rows, in the place of any from when it was applied before."""
    sheet = digest_of([(row.name, sorted(row.details.items())) for row in rows])
    Expected.objects.filter(collection=collection, sheet=sheet).delete()
    for row in rows:
        row.collection, row.sheet, row.stem = collection, sheet, lookup_key(row.name)
    Expected.objects.bulk_create(rows, batch_size=1000)


def apply_kept_rows(
    collection: Collection, airings: list[Airing], file: Airing, rules: MetadataRules
) -> dict[int, Airing]:
    """Apply the rows that wait for this file to its airings. Return each one's, for `use_up`."""
    free = Q(recording=None)
    if not any(airing.recording for airing in airings):
        free |= _is_given_up(collection)
    kept = Expected.objects.filter(free, collection=collection, stem=lookup_key(file.filename))
    index = FileIndex[str]()
    used: dict[int, Airing] = {}
    index.add(file.filename, file.filename)
    for _, rows in groupby(kept.order_by("pk"), lambda row: row.sheet):
        fitting = [(found.distance, row) for row in rows if (found := index.find(row.name))]
        closest = min((distance for distance, _ in fitting), default=None)
        own = [row for distance, row in fitting if distance == closest]
        details = [with_default_zone(typed(row.details), rules) for row in own]
        for row, targets in zip(own, add_rows(airings, file, details), strict=True):
            used[row.pk] = targets[0]
    return used


def use_up(rows: dict[int, Airing]) -> None:
    """Tie rows to their airings, once those are saved. Each is then deleted with its own."""
    for pk, airing in rows.items():
        Expected.objects.filter(pk=pk).update(recording=airing.recording)


def _is_given_up(collection: Collection) -> Q:
    """Match the rows of a file that was removed, and that another may be sent in the place of.

    It must be gone with all its airings, and be the last that came under its name.
    """
    namesakes = Recording.everything.filter(
        collection=collection, filename=OuterRef("recording__filename")
    )
    is_same = Q(checksum=OuterRef("recording__checksum"))
    standing = namesakes.filter(
        is_same & Q(removed=None) | ~is_same & Q(pk__gt=OuterRef("recording"))
    )
    return Q(~Exists(standing), recording__removed__isnull=False)
