"""Data that a job derives from each recording, and the one way in which it is kept up to date."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, prefetch_related_objects
from django.utils import timezone

from bnsite.archive.models import Collection, Derivation, Recording, Story
from bnsite.archive.revisions import lock_all, log_changes
from bnsite.core.digests import digest_of
from bnsite.jobs.attempt import Attempt
from bnsite.jobs.models import Job
from transcription.words import Hypothesis, Seconds

# Saves what was worked out, for those of the recordings whose ids it is given. They are locked.
# Returns the ids of those that have to be indexed again.
Save = Callable[[set[int]], set[int]]
# Does the slow work for some recordings, outside any transaction.
Build = Callable[[list[Recording]], Save]
# In sizing a batch, this much sound is as much work as one text.
STORY_LENGTH: Seconds = 120


@dataclass(frozen=True)
class Product:
    kind: Job.Kind
    # What its job says that it is doing.
    stage: str
    # About how many stories are worked on between two saves.
    batch_size: int
    # Which of the transcribed recordings have it.
    applies_to: Q | Exists = field(default_factory=Q)
    # What it takes from the collection, if anything.
    inputs: Callable[[Collection], object] | None = None
    # The priority that its job drops to after the first batch.
    backlog_priority: Job.Priority = Job.Priority.BACKFILL

    def basis(self, collection: Collection) -> str:
        return digest_of(self.inputs(collection)) if self.inputs else ""

    def is_current(self, basis: str = "") -> Exists:
        """Return the condition that a recording's was built from its present revision."""
        built = Derivation.objects.filter(kind=self.kind, basis=basis)
        return Exists(built.filter(recording=OuterRef("pk"), revision=OuterRef("revision")))

    def stale(self, collection: Collection, basis: str) -> QuerySet[Recording]:
        own = collection.recordings.filter(self.applies_to, transcript__isnull=False)
        return own.exclude(self.is_current(basis))

    def refresh(self, attempt: Attempt, prepare: Callable[[Collection], Build]) -> None:
        """Rebuild it wherever it is stale in the job's collection, and finish the job.

        `prepare` reads what is needed of the collection, once.
        """
        collection = attempt.job.collection
        assert collection
        # The basis is read first. If the inputs change after that, what is built is stale again.
        basis, build = self.basis(collection), prepare(collection)
        stale = self.stale(collection, basis)
        total, done = stale.count(), 0
        for batch in self._batches(stale):
            if done:
                # Work of many batches lets recordings go first.
                attempt.lower_to(self.backlog_priority)
                attempt.make_way()
            attempt.report(self.stage, done / max(total, 1))
            self._save(batch, basis, build(batch))
            attempt.note_progress()
            done += len(batch)
        attempt.finish()

    def _batches(self, stale: QuerySet[Recording]) -> Iterator[list[Recording]]:
        """Yield the newest first, and any that change meanwhile before the rest."""
        began, before = timezone.now(), 2**62
        while True:
            ids = self._first_batch(stale.filter(revised__gte=began))
            if not ids:
                if not (ids := self._first_batch(stale.filter(pk__lt=before))):
                    return
                before = ids[-1]
            # The revision is read before all that is built from it, so it is never too new.
            yield list(stale.filter(pk__in=ids).order_by("pk"))

    def _first_batch(self, recordings: QuerySet[Recording]) -> list[int]:
        newest = dict(recordings.order_by("-pk").values_list("pk", "duration")[: self.batch_size])
        totals = accumulate(1 + (duration or 0) // STORY_LENGTH for duration in newest.values())
        return list(newest)[: max(1, sum(total <= self.batch_size for total in totals))]

    @transaction.atomic
    def _save(self, batch: list[Recording], basis: str, save: Save) -> None:
        """Save for each recording that is still at the revision that was read."""
        now = lock_all(Recording.objects.filter(pk__in=[one.pk for one in batch]))
        unchanged = {one.pk for one in batch if now.get(one.pk) == one.revision}
        log_changes(save(unchanged))
        # Read again, since saving repeats may redraw a recording's stories.
        saved = Recording.objects.filter(pk__in=unchanged).values_list("pk", "revision")
        Derivation.objects.bulk_create(
            (
                Derivation(recording_id=pk, kind=self.kind, revision=revision, basis=basis)
                for pk, revision in saved
            ),
            update_conflicts=True,
            unique_fields=["recording", "kind"],
            update_fields=["revision", "basis"],
        )


def changed_stories(kind: Job.Kind, batch: list[Recording]) -> Iterator[tuple[Story, Hypothesis]]:
    """Yield the stories, with their words, that have changed since this kind was last built."""
    built = Derivation.objects.filter(kind=kind, recording__in=batch)
    revisions = dict(built.values_list("recording", "revision"))
    prefetch_related_objects(batch, "stories")

    def has_changed(story: Story) -> bool:
        return story.revision > revisions.get(story.recording_id, -1)

    changed = [one for one in batch if any(map(has_changed, one.stories.all()))]
    for story, words in stories_with_words(changed):
        if has_changed(story):
            yield story, words


def stories_with_words(recordings: list[Recording]) -> Iterator[tuple[Story, Hypothesis]]:
    """Yield each story of these recordings with its words, in a fixed number of queries."""
    prefetch_related_objects(recordings, "transcript", "stories", "corrections")
    for recording in recordings:
        # An edit between those queries can leave a story empty. That revision is then not saved.
        yield from ((story, words) for story, words in recording.stories_with_words() if words)
