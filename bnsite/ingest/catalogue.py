"""Give recordings their air dates and channels, from a spreadsheet or their files' names."""

from typing import Any

from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.archive.revisions import log_changes
from bnsite.core.dates import Order
from bnsite.ingest.airings import Airing
from bnsite.ingest.details import MetadataRules, date_details, overlay, with_default_zone
from bnsite.ingest.locking import lock_intake
from bnsite.ingest.models import Sheet
from bnsite.ingest.plans import Plan, plan_names, plan_sheet


class StalePreviewError(Exception):
    """Applying would do something other than what was previewed."""


class DoubtfulDateError(Exception):
    """The message names a date that reads two ways."""


@transaction.atomic
def settle_dates(collection: Collection, order: Order) -> int:
    """Read the dates that read two ways, and those of later files, in this order."""
    Collection.objects.filter(pk=collection.pk).update(date_order=order)
    doubtful = list(collection.recordings.exclude(doubtful_date="").order_by("pk"))
    for recording in doubtful:
        airing, read = Airing.of(recording), date_details(recording.doubtful_date, order)
        airing.own = with_default_zone(
            overlay(airing.own | {"doubtful_date": ""}, read), MetadataRules.of(collection)
        )
        airing.save()
    log_changes(recording.pk for recording in doubtful)
    return len(doubtful)


def preview_sheet(sheet: Sheet, asked: dict[str, Any]) -> Plan:
    # The order in the files' names says nothing of the order in a spreadsheet.
    rules = MetadataRules(order=asked["dates"] or None, zone=asked["zone"] or sheet.collection.zone)
    return plan_sheet(sheet.collection, sheet.rows, rules)


@transaction.atomic
def apply_sheet(sheet: Sheet, asked: dict[str, Any], previewed: str = "") -> int:
    """Raises DoubtfulDateError, and StalePreviewError unless the plan has any digest given."""
    lock_intake(sheet.collection)
    plan = _as_previewed(preview_sheet(sheet, asked), previewed)
    if plan.doubt:
        raise DoubtfulDateError(plan.doubt)
    sheet.delete()
    return plan.apply()


def preview_names(collection: Collection, asked: dict[str, Any]) -> Plan:
    rules = MetadataRules(asked["pattern"], asked["dates"] or None, asked["zone"])
    return plan_names(collection, rules)


@transaction.atomic
def apply_names(collection: Collection, asked: dict[str, Any], previewed: str = "") -> int:
    """Apply what the files' names say, and read later files so too. Raises StalePreviewError."""
    lock_intake(collection)
    plan = _as_previewed(preview_names(collection, asked), previewed)
    Collection.objects.filter(pk=collection.pk).update(
        name_pattern=asked["pattern"], date_order=asked["dates"], zone=asked["zone"]
    )
    return plan.apply()


def _as_previewed(plan: Plan, digest: str) -> Plan:
    if digest and digest != plan.digest:
        raise StalePreviewError
    return plan
