"""Anchor each correction by its words, and have each story edit say only what it changed.

The edits are replayed by the rules that they were made under, which are copied here.
"""

from bisect import bisect_left
from difflib import SequenceMatcher
from math import inf
from typing import Any, NamedTuple

from django.db import migrations
from django.db.models import F, Q

from bnsite.archive.packing import unpack_words
from transcription.audio.channels import share_sound
from transcription.words import Hypothesis, Word, middle, within

CONTEXT, SAME_PLACE, NO_GAP = 3, 3, 2


class Boundary(NamedTuple):
    start: float
    source: str
    title: str = ""
    kind: str = ""


def convert(apps: Any, schema_editor: Any) -> None:
    every = apps.get_model("archive", "Recording")._base_manager
    corrected, edited = (
        apps.get_model("archive", name).objects.values("recording")
        for name in ("Correction", "StoryEdit")
    )
    for pk in list(
        every.filter(Q(pk__in=corrected) | Q(pk__in=edited)).values_list("pk", flat=True)
    ):
        recording = every.get(pk=pk)
        words = convert_corrections(recording)
        if words and convert_story_edits(recording, words):
            every.filter(pk=pk).update(revision=F("revision") + 1)
            apps.get_model("archive", "LoggedChange").objects.create(recording=pk)


def convert_corrections(recording: Any) -> Hypothesis:
    """Return the corrected words."""
    transcript = recording.transcript
    words = unpack_words(transcript.words) if transcript else []
    starts = set(recording.stories.values_list("start", flat=True))
    for edit in recording.corrections.order_by("pk"):
        edit.summary = f"Corrected “{edit.was or '…'}” to “{edit.text}”"
        if edit.was == edit.text:
            edit.summary = f"Checked “{edit.text}”"
        if transcript and share_sound(edit.track, transcript.track):
            span = within(words, edit.start, edit.end)
            edit.anchor = anchor(words, span.start, span.stop) | {
                "start": edit.start,
                "end": edit.end,
            }
            edit.leads = any(word.start in starts for word in words[span][:1])
            words[span] = timed(edit.text.split(), words[span], edit.start, edit.end)
        edit.may_borrow = False
        edit.save()
    return words


def timed(texts: list[str], old: Hypothesis, start: float, end: float) -> Hypothesis:
    words: Hypothesis = []
    matcher = SequenceMatcher(None, [word.text for word in old], texts, autojunk=False)
    for tag, a, b, c, d in matcher.get_opcodes():
        if tag == "equal":
            words += old[a:b]
            continue
        if a < b:
            opening, closing = old[a].start, old[b - 1].end
        else:
            opening, closing = old[a - 1].end if a else start, old[a].start if a < len(old) else end
        step = max(closing - opening, 0) / max(d - c, 1)
        edges = [round(min(opening, closing) + n * step, 3) for n in range(d - c + 1)]
        words += [Word(text, edges[n], edges[n + 1], 1) for n, text in enumerate(texts[c:d])]
    return words


def anchor(words: Hypothesis, first: int, last: int) -> dict[str, Any]:
    rows = [[w.text, w.start, w.end] for w in words[max(first - CONTEXT, 0) : last + CONTEXT]]
    lead = min(first, CONTEXT)
    time = words[first].start if first < len(words) else words[-1].end if words else 0
    own = slice(lead, lead + last - first)
    parts = {"before": rows[:lead], "words": rows[own], "after": rows[own.stop :]}
    return {**parts, "start": time, "end": time}


def convert_story_edits(recording: Any, words: Hypothesis) -> bool:
    """Return whether a headline or a label that had been erased is now back."""
    found = recording.transcript.segmentation.boundaries
    current = [Boundary(start, "machine", *rest[:1]) for start, _, *rest in found]
    hidden = ("advert", "teaser", "ident", "sign-off")
    spots = recording.spots.filter(repeat__is_confirmed=True, repeat__kind__in=hidden)
    reached = -inf
    for start, end, kind in spots.order_by("start").values_list("start", "end", "repeat__kind"):
        if end > reached:
            own = [Boundary(reached if start < reached + NO_GAP else start, "repeat", kind=kind)]
            current, reached = replayed(current, own, Boundary(end, "repeat")), end

    state = by_word(current, words)
    for edit in recording.story_edits.order_by("pk"):
        own = [Boundary(start, "person", *rest) for start, *rest in edit.boundaries]
        following = None
        if edit.end is not None:
            following = Boundary(edit.end, "person")
            # The next story used to lose what was said of it if its first word had moved.
            earliest = max(edit.end - SAME_PLACE, (own[-1].start + edit.end) / 2)
            lost = [b for b in current if b.source == "person" and earliest < b.start < edit.end]
            if lost and not edit.summary.startswith(("Merged", "Moved")):
                following = lost[-1]._replace(start=edit.end)
        current = replayed(current, own, following)
        edit.start = own[-1].start
        edit.statements = statements(words, state, by_word(current, words))
        edit.save()

    recovered = 0
    for at, (_, _, title, kind) in by_word(current, words).items():
        story = recording.stories.filter(start=words[at].start)
        if title:
            recovered += story.filter(is_renamed=False).update(title=title, is_renamed=True)
        if kind:
            recovered += story.filter(is_confirmed=False).update(kind=kind, is_confirmed=True)
    return bool(recovered)


def replayed(
    current: list[Boundary], own: list[Boundary], following: Boundary | None
) -> list[Boundary]:
    first, last = own[0].start, following.start if following else inf
    margins = [SAME_PLACE if b.source == "machine" else 0 for b in current]
    kept = [b for b, m in zip(current, margins, strict=True) if not first - m <= b.start < last + m]
    if following and all(b.start != last for b in kept):
        kept.append(following)
    return sorted([*kept, *own], key=lambda boundary: boundary.start)


def by_word(boundaries: list[Boundary], words: Hypothesis) -> dict[int, Boundary]:
    indexed = {0: boundaries[0] if boundaries else Boundary(0, "machine")}
    indexed |= {bisect_left(words, b.start, key=middle): b for b in boundaries[1:]}
    indexed.pop(len(words), None)
    return indexed


def statements(
    words: Hypothesis, state: dict[int, Boundary], after: dict[int, Boundary]
) -> list[dict[str, Any]]:
    """Return the splits, merges, headlines and labels that make `state` read as `after`, and make them."""
    said = []

    def say(action: str, start: int, at: int | None = None, value: str = "") -> None:
        end = min((n for n in state if n > start), default=len(words))
        own = state[start]
        said.append(
            {
                "action": action,
                "start": anchor(words, start, start),
                "end": anchor(words, end, end),
                "source": own.source,
                "at": None if at is None else anchor(words, at, at),
                "value": value,
                "was": own.title,
            }
        )

    for at in sorted(after.keys() - state.keys()):
        say("split", max(n for n in state if n < at), at)
        state[at] = Boundary(0, "person")
    for at in sorted(state.keys() - after.keys()):
        say("merge", at)
        gone, first = state.pop(at), max(n for n in state if n < at)
        kind = state[first].kind if state[first].kind == gone.kind else ""
        state[first] = state[first]._replace(title=state[first].title or gone.title, kind=kind)
    for at, boundary in sorted(after.items()):
        if state[at].title != boundary.title:
            say("rename", at, value=boundary.title)
        if state[at].kind != boundary.kind:
            say("label", at, value=boundary.kind)
        state[at] = state[at]._replace(title=boundary.title, kind=boundary.kind)
    return said


class Migration(migrations.Migration):
    dependencies = [("archive", "0011_undoable_edits")]
    operations = [migrations.RunPython(convert)]
