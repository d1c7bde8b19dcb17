"""Spreadsheets' rows are kept, and a file that comes later gets what it would have got then."""

from collections.abc import Sequence
from itertools import groupby

from django.db.models import Q

from bnsite.archive.models import Collection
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
) -> list[int]:
    """Apply the rows that wait for this file to its airings. Return their ids, for `use_up`."""
    free = Q(recording=None)
    if not any(airing.recording for airing in airings):
        # It may be sent in the place of one that was removed.
        free |= Q(recording__removed__isnull=False)
    kept = Expected.objects.filter(free, collection=collection, stem=lookup_key(file.filename))
    index, used = FileIndex[str](), []
    index.add(file.filename, file.filename)
    for _, rows in groupby(kept.order_by("pk"), lambda row: row.sheet):
        fitting = [(found.distance, row) for row in rows if (found := index.find(row.name))]
        closest = min((distance for distance, _ in fitting), default=None)
        own = [row for distance, row in fitting if distance == closest]
        add_rows(airings, file, [with_default_zone(typed(row.details), rules) for row in own])
        used += [row.pk for row in own]
    return used


def use_up(rows: list[int], airing: Airing) -> None:
    Expected.objects.filter(pk__in=rows).update(recording=airing.recording)
