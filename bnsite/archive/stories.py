"""Stories are derived: from the machine's output, with people's edits over it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import chain, pairwise
from math import inf
from operator import itemgetter

from bnsite.archive.models import Recording, Repeat, Segmentation, Story
from bnsite.archive.revisions import revise
from bnsite.archive.story_edits import Boundary, edited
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


def redraw(recording: Recording, is_new_transcript: bool = False) -> None:
    """Bring a locked recording's stories up to date, and revise it if any of them has changed.

    A story that keeps its edges keeps its row, so that other people's open pages still name it.
    """
    assert recording.transcript
    before = list(recording.stories.all())
    old = {} if is_new_transcript else {(story.start, story.end): story for story in before}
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
    assert recording.transcript
    words = recording.words
    edits = (
        ([Boundary(start, None, *rest) for start, *rest in edit.boundaries], edit.end)
        for edit in recording.story_edits.order_by("pk")
    )
    found = (Boundary(*fields[:3]) for fields in recording.transcript.segmentation.boundaries)
    boundaries = edited(found, chain(_confirmed_spots(recording), edits)) or [Boundary(0)]
    # By the words' middles, since another transcript times the same word a little otherwise.
    middles = [(word.start + word.end) / 2 for word in words]
    edges = [0, *(bisect_left(middles, boundary.start) for boundary in boundaries[1:]), len(words)]
    spans = zip(boundaries, pairwise(edges), strict=True)
    return [(boundary, words[first:last]) for boundary, (first, last) in spans if first < last]


def kind_of(boundary: Boundary, words: Hypothesis, found: Segmentation) -> str:
    """A person's, or else that of the machine's stretch which has the middle word."""
    at = bisect_right(found.boundaries, words[len(words) // 2].start, key=itemgetter(0)) - 1
    return boundary.kind or next(iter(found.boundaries[at][3:] if at >= 0 else ()), Kind.STORY)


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


def _confirmed_spots(recording: Recording) -> Iterator[tuple[list[Boundary], Seconds]]:
    """Each airing of an advert or the like that an admin has confirmed, as an edit."""
    confirmed = recording.spots.filter(repeat__is_confirmed=True, repeat__kind__in=Repeat.HIDDEN)
    reached = -inf
    for start, end, kind in confirmed.values_list("start", "end", "repeat__kind"):
        if end > reached:
            yield [Boundary(reached if start < reached + NO_GAP else start, kind=kind)], end
            reached = end
