"""Stories are derived: from the machine's output, with people's edits over it."""

from bisect import bisect_right
from collections.abc import Iterator
from math import inf
from operator import attrgetter

from bnsite.archive.edits.boundaries import (
    Airing,
    Boundary,
    EditedBoundaries,
    Statement,
    with_repeats,
)
from bnsite.archive.models import Recording, Repeat, Segmentation, Story
from bnsite.archive.revisions import revise
from bnsite.core.digests import digest_of
from segmentation.headlines import headline
from segmentation.keywords import keywords
from segmentation.kinds import Kind
from segmentation.names import Mention, names_by_kind
from segmentation.sentences import split_sentences
from transcription.languages import get_language
from transcription.words import Hypothesis, Seconds, text_of

# Two adverts with less than this between them have no story there.
NO_GAP: Seconds = 2


def redraw(recording: Recording, is_new_transcript: bool = False, keeps_rows: bool = True) -> None:
    """Bring a locked recording's stories up to date, and revise it if any of them has changed.

    A story that keeps its edges keeps its row, so that other people's open pages still name it.
    """
    assert recording.transcript
    before = list(recording.stories.all())
    old = {(story.start, story.end): story for story in before if keeps_rows}
    staying, changed = set(), []
    for boundary, words in divided(recording):
        kept = old.pop((words[0].start, words[-1].end), None)
        is_same_text = kept and kept.digest == _digest(boundary, words)
        if kept:
            staying.add(kept.pk)
            if is_same_text and _is_drawn_from(kept, boundary):
                continue
        story = story_of(recording, boundary, words, recording.transcript.segmentation)
        story.revision = kept.revision if kept and is_same_text else recording.revision + 1
        story.names = _names_so_far(story, words, before)
        if kept:
            story.pk, story.topic = kept.pk, kept.topic
        changed.append(story)
    gone = [story.pk for story in before if story.pk not in staying]
    if changed or gone or is_new_transcript:
        Story.objects.filter(pk__in=gone).delete()
        for story in changed:
            if story.pk:
                story.save()
        Story.objects.bulk_create([story for story in changed if not story.pk])
        revise(Recording.objects.filter(pk=recording.pk))
        recording.refresh_from_db(fields=["revision", "revised"])


def divided(recording: Recording) -> list[tuple[Boundary, Hypothesis]]:
    """Return each story's boundary and words, as the machine and the standing edits have them."""
    assert recording.transcript
    found = (
        Boundary(b.start, b.confidence, b.title) for b in recording.transcript.segmentation.found
    )
    boundaries = EditedBoundaries(
        recording.words,
        recording.corrected,
        with_repeats(found, _confirmed_airings(recording)),
    )
    for edit in recording.story_edits.filter(is_undone=False):
        for stored in edit.statements:
            boundaries.apply(Statement.from_json(stored), edit.created)
    return boundaries.stories()


def kind_of(boundary: Boundary, words: Hypothesis, segmentation: Segmentation) -> str:
    """Return a person's label, or else that of the machine's story which has the middle word."""
    found = segmentation.found
    at = bisect_right(found, words[len(words) // 2].start, key=attrgetter("start"))
    return boundary.kind or (found[at - 1].kind if at else Kind.STORY)


def story_of(
    recording: Recording, boundary: Boundary, words: Hypothesis, found: Segmentation
) -> Story:
    language = get_language(recording.language)
    return Story(
        recording=recording,
        title=boundary.title or headline(split_sentences(words, language), language),
        is_renamed=bool(boundary.title),
        start=words[0].start,
        end=words[-1].end,
        confidence=boundary.confidence,
        keywords=keywords(words, language),
        digest=_digest(boundary, words),
        kind=kind_of(boundary, words, found),
        is_confirmed=bool(boundary.kind),
    )


def _digest(boundary: Boundary, words: Hypothesis) -> str:
    return digest_of((boundary.title, [(w.text, w.start, w.end, w.origin.value) for w in words]))


def _is_drawn_from(story: Story, boundary: Boundary) -> bool:
    said_kind = story.kind if story.is_confirmed else ""
    return story.confidence == boundary.confidence and said_kind == boundary.kind


def _names_so_far(story: Story, words: Hypothesis, before: list[Story]) -> dict[str, list[str]]:
    """Return the names that were here and are still said, to stand until a job has looked again."""
    overlapping = [old for old in before if old.start < story.end and story.start < old.end]
    if same := next((old for old in overlapping if old.digest == story.digest), None):
        return dict(same.names)
    text = text_of(words).casefold()
    return names_by_kind(
        Mention(kind, name, 0)
        for old in overlapping
        for kind, names in old.names.items()
        for name in names
        if name.casefold() in text
    )


def _confirmed_airings(recording: Recording) -> Iterator[Airing]:
    confirmed = recording.spots.filter(repeat__is_confirmed=True, repeat__kind__in=Repeat.HIDDEN)
    reached = -inf
    for start, end, kind in confirmed.values_list("start", "end", "repeat__kind"):
        if end > reached:
            yield Airing(reached if start < reached + NO_GAP else start, end, kind)
            reached = end
