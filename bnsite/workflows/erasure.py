"""Delete a row for good, with all that holds its words or its sound and has no key to it.

This is one transaction. It also records what is left to do in files: see `upkeep.wiping`.
"""

from django.db import transaction
from django.db.models import Model, QuerySet

from bnsite.archive.models import Collection, Recording, Repeat, Spot
from bnsite.archive.revisions import lock_all, log_changes
from bnsite.core.models import Purge
from bnsite.evaluation import erasure as evaluation
from bnsite.ingest import erasure as ingest
from bnsite.language_models import erasure as language_models
from bnsite.language_models.models import Text
from bnsite.language_models.store import sweep_scratch
from bnsite.workflows.derived import train_now

# Django loads every row that it deletes, with its transcripts.
AT_ONCE = 200


@transaction.atomic
def erase(thing: Model) -> None:
    if isinstance(thing, Recording):
        erase_recordings(Recording.everything.filter(pk=thing.pk))
        return
    ids = []
    if isinstance(thing, Collection):
        ids = _delete_recordings(Recording.everything.filter(collection=thing))
    elif isinstance(thing, Text) and language_models.forget_text(thing):
        transaction.on_commit(train_now, robust=True)
    type(thing)._base_manager.filter(pk=thing.pk).delete()
    _note_purge(ids)


@transaction.atomic
def erase_recordings(recordings: QuerySet[Recording]) -> None:
    _note_purge(_delete_recordings(recordings))


def _note_purge(recordings: list[int]) -> None:
    Purge.objects.create()
    log_changes(recordings)
    transaction.on_commit(sweep_scratch, robust=True)


def _delete_recordings(recordings: QuerySet[Recording]) -> list[int]:
    if language_models.forget_corrections(recordings):
        transaction.on_commit(train_now, robust=True)
    evaluation.forget(recordings)
    ids = list(lock_all(recordings))
    ingest.forget(recordings)
    for first in range(0, len(ids), AT_ONCE):
        some = Recording.everything.filter(pk__in=ids[first : first + AT_ONCE])
        repeats = set(Spot.objects.filter(recording__in=some).values_list("repeat", flat=True))
        some.delete()
        # A repeat is the fingerprint of a sound. It stays while another recording has that sound.
        Repeat.objects.filter(pk__in=repeats, spots=None).delete()
    return ids
