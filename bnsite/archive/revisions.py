"""Note that recordings have changed, in the transaction that changes them.

A new revision makes all of a recording's derived data stale. The log tells the search index.
"""

from collections.abc import Iterable

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from bnsite.archive.models import LoggedChange, Recording


@transaction.atomic(savepoint=False)
def revise(recordings: QuerySet[Recording], **changes: object) -> int:
    """Give these recordings a new revision, with any changes to their fields. Return how many."""
    ids = list(lock_all(recordings))
    recordings.update(revision=F("revision") + 1, revised=timezone.now(), **changes)
    log_changes(ids)
    return len(ids)


@transaction.atomic(savepoint=False)
def log_changes(recordings: Iterable[int]) -> None:
    """Have these recordings indexed again. Alone, it is for what nothing else is derived from."""
    if connection.vendor == "postgresql":
        # Ids must commit in order, or an indexer could pass over one that is still to appear.
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {LoggedChange._meta.db_table} IN EXCLUSIVE MODE")
    LoggedChange.objects.bulk_create(LoggedChange(recording=pk) for pk in recordings)


def locked(pk: int) -> Recording:
    """Return a recording as it is now. Other changes to it wait for this transaction's end."""
    return Recording.objects.select_for_update(of=["self"], no_key=True).get(pk=pk)


def lock_all(recordings: QuerySet[Recording]) -> dict[int, int]:
    """Lock these recordings, and return the revision of each by its id."""
    # Always in one order, so that two transactions cannot wait for each other.
    rows = recordings.select_for_update(of=["self"], no_key=True).order_by("pk")
    return dict(rows.values_list("pk", "revision"))
