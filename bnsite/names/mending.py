"""The job that carries decisions out, as corrections that each recording's history can undo."""

from collections.abc import Iterator

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.db.models import QuerySet

from bnsite.archive.edits import correcting, history
from bnsite.archive.edits.anchors import Anchor
from bnsite.archive.models import Collection, Recording
from bnsite.archive.revisions import lock_all
from bnsite.jobs.attempt import Attempt
from bnsite.names.models import DecidedSpelling, Mend
from transcription.languages import get_language
from transcription.lm.names.likeness import fitted
from transcription.lm.names.mentions import find_mentions
from transcription.lm.names.settling import respelt
from transcription.words import Origin, text_of


def still_to_mend(collection: Collection) -> QuerySet[DecidedSpelling]:
    return DecidedSpelling.objects.filter(
        is_to_mend=True,
        decision__is_undone=False,
        decision__collection=collection,
        recording__collection=collection,
        recording__removed=None,
    )


def still_to_take_back(collection: Collection) -> QuerySet[Mend]:
    return Mend.objects.filter(
        is_taken_back=False,
        decision__is_undone=True,
        decision__collection=collection,
        correction__recording__removed=None,
    )


def mend(attempt: Attempt) -> None:
    collection = attempt.job.collection
    assert collection
    undone, waiting = still_to_take_back(collection), still_to_mend(collection)
    total, done = undone.count() + waiting.count(), 0
    while True:
        if made := undone.last():
            _take_back(made)
            done += 1
        elif not (spelling := waiting.last()):
            break
        elif not _mend_one(spelling):
            waiting.filter(pk=spelling.pk).update(is_to_mend=False)
            done += 1
        attempt.note_progress()
        attempt.report_and_make_way("Mending names", done / max(total, 1))
    attempt.finish()


@transaction.atomic
def _take_back(made: Mend) -> None:
    correction = made.correction
    if lock_all(Recording.objects.filter(pk=correction.recording_id)):
        history.undo(
            correction.recording_id, made.decision.author or AnonymousUser(), correction.key
        )
        Mend.objects.filter(pk=made.pk).update(is_taken_back=True)


@transaction.atomic
def _mend_one(spelling: DecidedSpelling) -> bool:
    """Mend the next place that has a spelling, and return whether there was one."""
    own, decision = Recording.objects.filter(pk=spelling.recording_id), spelling.decision
    if not lock_all(own) or not (change := next(_changes(own.get(), spelling), None)):
        return False
    author = decision.author or AnonymousUser()
    corrections = correcting.correct(spelling.recording_id, author, *change)
    for correction in corrections:
        correction.summary += " in a review of names"
        correction.save(update_fields=["summary"])
        decision.mends.create(correction=correction)
    return bool(corrections)


def _changes(recording: Recording, spelling: DecidedSpelling) -> Iterator[tuple[Anchor, str]]:
    """Yield the words to change and their new text, wherever no person has decided them."""
    words, language = recording.words, get_language(recording.language)
    mentions = find_mentions([word.text for word in words], language)
    decision = spelling.decision
    decided = {decision.name, *decision.spellings.values_list("text", flat=True).distinct()}
    # A surname alone belongs to whoever has it in full in this recording.
    if any(one.text.endswith(f" {spelling.text}") and one.text not in decided for one in mentions):
        return
    place, name = fitted(spelling.text, decision.name, language)
    earlier = list(recording.corrections.filter(mend__decision=decision))
    for mention in (one for one in mentions if one.text == spelling.text):
        first, last = mention.first + place.start, mention.first + place.stop
        old = words[first:last]
        new = respelt(old, name)
        changed = [word for word in old if word.text not in {one.text for one in new}]
        is_peoples = any(word.origin in (Origin.CORRECTED, Origin.SCRIPT) for word in changed)
        is_done = any(one.start < old[-1].end and old[0].start < one.end for one in earlier)
        if text_of(new) != text_of(old) and not is_peoples and not is_done:
            yield Anchor.around(words, first, last), text_of(new)
