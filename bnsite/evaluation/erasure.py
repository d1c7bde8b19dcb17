"""Forget recordings that are being deleted for good.

Rows that have a key to a recording go with it. This deals with what else holds its words.
"""

from copy import deepcopy

from django.db import transaction
from django.db.models import Q, QuerySet

from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.columns import unpack_pairs
from bnsite.evaluation.models import Comparison, Coverage, Draft
from bnsite.evaluation.redaction import Loss, redact_plan, redact_report
from bnsite.evaluation.word_scores import phone_confusions
from bnsite.jobs import queue
from transcription.languages import get_language
from transcription.scoring import measures


@transaction.atomic
def forget(recordings: QuerySet[Recording]) -> None:
    """Take these recordings out of drafts and reports.

    Call it in the transaction that deletes them, before it locks or deletes any.
    """
    ids = set(recordings.values_list("pk", flat=True))
    homes = set(recordings.values_list("collection", flat=True))
    covering = Coverage.objects.filter(recording__in=recordings)
    # A job that is scoring them has their words in memory, so it starts again.
    queue.release(queue.running().filter(comparison__in=covering.values("comparison")))

    affected = Q(pk__in=covering.values("comparison")) | Q(collection__in=homes)
    for pk in Comparison.everything.filter(affected).order_by("pk").values_list("pk", flat=True):
        _redact(Comparison.everything.select_for_update().get(pk=pk), recordings, ids)
    _keep_closed(covering, homes)
    _prune_drafts(ids, homes)


def _redact(comparison: Comparison, recordings: QuerySet[Recording], ids: set[int]) -> None:
    loss = Loss(ids)
    own = comparison.alignments.filter(recording__in=recordings)
    for alignment in own.select_related("recording__collection").iterator(10):
        pairs = unpack_pairs(alignment.pairs)
        loss.words.update(measures.reference_texts(pairs), measures.hypothesis_texts(pairs))
        wrong, recording = list(measures.stretches(pairs)), alignment.recording
        loss.confusions[alignment.system].update(
            (" ".join(said), " ".join(heard)) for said, heard in wrong
        )
        language = get_language(recording.collection.language or recording.language)
        loss.phones[alignment.system].update(phone_confusions(wrong, language))
    before = deepcopy((comparison.plan, comparison.report))
    redact_plan(comparison.plan, loss)
    if comparison.report:
        redact_report(comparison.report, loss)
    if (comparison.plan, comparison.report) != before:
        comparison.save(update_fields=["plan", "report"])


def _keep_closed(covering: QuerySet[Coverage], homes: set[int]) -> None:
    """Keep a report from those who could not see a recording that was moved elsewhere."""
    closed = Collection.everything.exclude(audience=Collection.Audience.EVERYONE)
    for home in closed.filter(pk__in=homes):
        moved = covering.filter(recording__collection=home).exclude(comparison__collection=home)
        moved.update(recording=None, deleted_from=home)


def _prune_drafts(ids: set[int], homes: set[int]) -> None:
    for draft in Draft.objects.select_for_update().order_by("pk").iterator(1):
        # A file that matched no recording may have been meant for one of these.
        lost = ids | {None} if draft.collection_id in homes else ids
        kept = [item for item in draft.items if item["recording"] not in lost]
        if draft.items and not kept:
            draft.delete()
        elif len(kept) < len(draft.items):
            draft.items = kept
            draft.save(update_fields=["items"])
