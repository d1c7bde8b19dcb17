"""Ask for a story at the best quality, and tell how each story stands."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from django.contrib.auth.models import User
from django.db import transaction

from bnsite.accounts.roles import Person
from bnsite.archive.models import Recording, Story, Transcript
from bnsite.archive.revisions import locked
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.recognition.costs import HOUR, costs_of
from transcription.recognisers.catalogue import Quality, listed_models
from transcription.words import MACHINE_MADE, Hypothesis, Seconds, Stretch, Word, middle

# What one person may have in the queue.
MOST_WAITING = 5
LONGEST: Seconds = 30 * 60
# Fewer words than this are what a moved boundary or a script leaves over.
FEWEST_WORDS = 5
# The sound is cut in a pause of this length, or else in the longest within REACH of the story.
CLEAR_PAUSE: Seconds = 0.6
REACH: Seconds = 4
# How much of a long pause is heard too.
MARGIN: Seconds = 1


class State(StrEnum):
    OFFERED = "offered"
    WAITING = "waiting"
    RUNNING = "running"
    # It is offered again.
    FAILED = "failed"
    DONE = "done"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True)
class Standing:
    state: State
    # A sentence for a journalist.
    detail: str
    job: Job | None = None
    # From the first to the last word that is neither at best nor on its way there.
    wanted: Stretch | None = None

    @cached_property
    def seconds(self) -> Seconds | None:
        """About how long its job works in all, if this installation has timed any model."""
        if not (self.job and self.job.collection and (best := self.job.retranscription)):
            return None
        per_hour = costs_of(self.job.collection)[-1].per_hour
        return per_hour and per_hour * (best.cut_end - best.cut_start) / HOUR


class RefusedError(Exception):
    """The message is for the user."""


class TooManyError(RefusedError):
    pass


@transaction.atomic
def ask_for_best(pk: int, author: Person, time: Seconds) -> Standing:
    """Queue the story at this time, unless that has been done. Raises RefusedError."""
    # So that requests which come together cannot all pass the bound.
    User.objects.select_for_update(no_key=True).get(pk=author.pk or 0)
    # Jobs are always locked before their recording.
    list(Job.objects.select_for_update().filter(recording=pk, kind=Job.Kind.RETRANSCRIBE))
    recording = locked(pk)
    if not (shown := recording.story_at(time)):
        raise RefusedError("This recording has no stories.")
    (standing,) = standings(recording, [shown])
    if standing.state == State.UNAVAILABLE:
        raise RefusedError(standing.detail)
    if not standing.wanted:
        return standing
    unfinished = Job.objects.filter(retranscription__author=author.pk, state__in=queue.UNFINISHED)
    if unfinished.count() >= MOST_WAITING:
        raise TooManyError(
            f"You have {MOST_WAITING} stories waiting already. Ask again when one is done."
        )
    # It takes the place of any request that failed or was cancelled here.
    start, end, _ = standing.wanted
    earlier = recording.retranscriptions.filter(model="", start__lt=end, end__gt=start)
    earlier.exclude(jobs__state__in=queue.UNFINISHED).delete()
    edges = edges_of(recording, standing.wanted)
    best = recording.retranscriptions.create(author_id=author.pk, settings={}, **edges)
    queue.enqueue(Job.Kind.RETRANSCRIBE, recording.collection, recording, retranscription=best)
    return standings(recording, [shown])[0]


def standings(recording: Recording, shown: list[tuple[Story, Hypothesis]]) -> list[Standing]:
    """Tell, for each of these stories, whether it is at best, on its way there, or could be."""
    if reason := why_not(recording):
        return [Standing(State.UNAVAILABLE, reason) for _ in shown]
    assert recording.transcript
    done = [Stretch(one["start"], one["end"]) for one in recording.transcript.retranscribed]
    states = (*queue.UNFINISHED, Job.State.FAILED)
    own = recording.jobs.filter(kind=Job.Kind.RETRANSCRIBE, state__in=states).order_by("-pk")
    jobs = {
        job: Stretch(best.start, best.end)
        for job in own.select_related("retranscription", "collection")
        if (best := job.retranscription)
    }
    gaps = recording.gaps_in([story for story, _ in shown])
    return [
        _standing(_with_gaps(words, its_gaps), done, jobs)
        for (_, words), its_gaps in zip(shown, gaps, strict=True)
    ]


def why_not(recording: Recording) -> str:
    """Say why the best model can help none of a recording's stories, or return a blank."""
    made = recording.transcript
    if not recording.original:
        return "This recording has no sound."
    if not (made and made.model):
        return "These words are captions, which no model made."
    if not made.track == recording.track == recording.wanted_track:
        return "Another audio track has been chosen, and is still to be transcribed."
    return "This recording is at the best quality already." if is_at_best(made) else ""


def is_at_best(transcript: Transcript) -> bool:
    return transcript.model in listed_models(transcript.language, Quality.BEST)


def _standing(words: Hypothesis, done: list[Stretch], jobs: dict[Job, Stretch]) -> Standing:
    coming = {job: own for job, own in jobs.items() if job.state != Job.State.FAILED}
    undone = _outside(words, done)
    left = _outside(undone, list(coming.values()))

    def first_on_it(among: dict[Job, Stretch]) -> Job | None:
        return next((job for job, own in among.items() if _outside(undone, [own]) != undone), None)

    if _is_worth_it(left, len(words)):
        wanted = Stretch(left[0].start, left[-1].end)
        if wanted.end - wanted.start > LONGEST:
            detail = f"This story is over {LONGEST / 60:.0f} minutes long. Split it first."
            return Standing(State.UNAVAILABLE, detail)
        if failed := first_on_it({job: own for job, own in jobs.items() if job not in coming}):
            return Standing(State.FAILED, failed.status, failed, wanted)
        detail = "A slower model that makes fewer mistakes can transcribe it again. Edits stay."
        return Standing(State.OFFERED, detail, wanted=wanted)
    if _is_worth_it(undone, len(words)) and (job := first_on_it(coming)):
        return Standing(State(job.state), job.status, job)
    if 2 * len(undone) < len(words):
        return Standing(State.DONE, "Transcribed again at the best quality.")
    return Standing(State.UNAVAILABLE, "These words come from a script, or a person checked them.")


def _is_worth_it(words: Hypothesis, of: int) -> bool:
    recognised = [word for word in words if word.origin in MACHINE_MADE]
    return len(recognised) >= min(FEWEST_WORDS, of / 2) > 0 or any(not word.text for word in words)


def _outside(words: Hypothesis, stretches: list[Stretch]) -> Hypothesis:
    for start, end, _ in stretches:
        words = [word for word in words if not start <= middle(word) < end]
    return words


def _with_gaps(words: Hypothesis, gaps: list[Stretch]) -> Hypothesis:
    """Return the words, with a blank one for each gap."""
    return sorted([*words, *(Word("", gap.start, gap.end, 0) for gap in gaps)], key=middle)


def edges_of(recording: Recording, wanted: Stretch) -> dict[str, Seconds]:
    """Return the stretch's edges, each in a pause between words, and where to cut the sound."""
    words = _with_gaps(recording.words, recording.gaps)
    length = max(recording.duration or 0, words[-1].end)
    # Silence before and after the recording counts as a clear pause.
    ends = [-2 * MARGIN, *(word.end for word in words)]
    starts = [*(word.start for word in words), length + 2 * MARGIN]

    def pause(n: int) -> Seconds:
        return starts[n] - ends[n]

    def opening(n: int) -> Seconds:
        return round(max(starts[n] - min(pause(n) / 2, MARGIN), 0), 3)

    def closing(n: int) -> Seconds:
        return round(ends[n] + min(pause(n) / 2, MARGIN), 3)

    first = bisect_left(words, wanted.start, key=middle)
    last = bisect_right(words, wanted.end, key=middle)
    before = range(bisect_left(starts, wanted.start - REACH), first)
    after = range(last + 1, bisect_right(ends, wanted.end + REACH))
    early = first if pause(first) >= CLEAR_PAUSE else max(before, key=pause, default=first)
    late = last if pause(last) >= CLEAR_PAUSE else max(after, key=pause, default=last)
    return {
        "start": opening(first),
        "end": closing(last),
        "cut_start": opening(early),
        "cut_end": closing(late),
    }
