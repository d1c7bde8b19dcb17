"""Give recordings their air dates and channels, from a spreadsheet or their files' names."""

from typing import Any

from django.db import transaction

from bnsite.archive.models import Collection, Recording
from bnsite.archive.revisions import log_changes
from bnsite.core.dates import Order
from bnsite.ingest.details import MetadataRules, date_details, with_default_zone
from bnsite.ingest.models import Sheet
from bnsite.ingest.sheet_changes import (
    Change,
    apply_changes,
    changes_by_name,
    changes_in,
    clearing_doubtful_date,
)


@transaction.atomic
def settle_dates(collection: Collection, order: Order) -> int:
    """Read the dates that read two ways, and those of later files, in this order."""
    Collection.objects.filter(pk=collection.pk).update(date_order=order)
    doubtful = dict(
        collection.recordings.exclude(doubtful_date="").values_list("pk", "doubtful_date")
    )
    for pk, written in doubtful.items():
        details = with_default_zone(date_details(written, order), MetadataRules.of(collection))
        Recording.objects.filter(pk=pk).update(**clearing_doubtful_date(details))
    log_changes(list(doubtful))
    return len(doubtful)


def sheet_changes(found: Sheet, asked: dict[str, Any]) -> list[Change]:
    # The order in the files' names says nothing of the order in a spreadsheet.
    rules = MetadataRules(order=asked["dates"] or None, zone=asked["zone"] or found.collection.zone)
    return changes_in(found.collection, found.rows, rules)


@transaction.atomic
def apply_sheet(found: Sheet, changes: list[Change]) -> int:
    found.delete()
    return apply_changes(found.collection, changes)


def name_changes(collection: Collection, asked: dict[str, Any]) -> list[Change]:
    return changes_by_name(
        collection, MetadataRules(asked["pattern"], asked["dates"] or None, asked["zone"])
    )


@transaction.atomic
def apply_names(collection: Collection, asked: dict[str, Any], changes: list[Change]) -> int:
    """Apply the details that were read from file names, and read later files the same way."""
    Collection.objects.filter(pk=collection.pk).update(
        name_pattern=asked["pattern"], date_order=asked["dates"], zone=asked["zone"]
    )
    return apply_changes(collection, changes)
