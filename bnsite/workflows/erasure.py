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
    recordings, must_train = Recording.everything.none(), False
    if isinstance(thing, Collection):
        recordings = Recording.everything.filter(collection=thing)
        must_train = language_models.forget_corrections(recordings, thing)
    elif isinstance(thing, Recording):
        recordings = Recording.everything.filter(pk=thing.pk)
        must_train = language_models.forget_corrections(recordings, thing.collection)
    elif isinstance(thing, Text):
        must_train = language_models.forget_text(thing)
    ids = _erase_recordings(recordings) if recordings.exists() else []
    type(thing)._base_manager.filter(pk=thing.pk).delete()
    Purge.objects.create()
    log_changes(ids)
    transaction.on_commit(sweep_scratch, robust=True)
    if must_train:
        transaction.on_commit(train_now, robust=True)


def _erase_recordings(recordings: QuerySet[Recording]) -> list[int]:
    evaluation.forget(recordings)
    ids = list(lock_all(recordings))
    for first in range(0, len(ids), AT_ONCE):
        some = Recording.everything.filter(pk__in=ids[first : first + AT_ONCE])
        ingest.forget(some)
        repeats = set(Spot.objects.filter(recording__in=some).values_list("repeat", flat=True))
        some.delete()
        # A repeat is the fingerprint of a sound. It stays while another recording has that sound.
        Repeat.objects.filter(pk__in=repeats, spots=None).delete()
    return ids
