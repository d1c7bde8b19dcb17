"""Which recordings a comparison scores for what, and what it says about the rest."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q, QuerySet

from bnsite.archive.models import Collection, Recording, Transcript
from bnsite.evaluation.models import BoundaryList, Output, TurnList
from bnsite.evaluation.plan import Plan, scored_recordings


class Scope:
    """Words, boundaries and speakers each have their own recordings, the same for every system."""

    def __init__(self, collection: Collection, plan: Plan) -> None:
        self._plan = plan
        every = scored_recordings(collection, plan.with_tuning_set)
        self._every = list(every.select_related("reference", "collection"))
        present = collection.recordings.all()
        outputs = _by_system(Output.objects.filter(recording__in=present))
        self._lists = _by_system(BoundaryList.objects.filter(recording__in=present))
        self.outside_systems = [name for name in plan.outside if name in outputs]
        self.outside_segmenters = [name for name in plan.outside if name in self._lists]

        self.referenced = [one for one in self._every if hasattr(one, "reference")]
        self._answered = [
            one
            for one in self.referenced
            if all(one.pk in outputs[name] for name in self.outside_systems)
        ]
        has_segmenters = bool(plan.segmenters or self.outside_segmenters)
        true = self._lists.get("", set()) if has_segmenters else set()
        self.for_boundaries = [one for one in self._every if one.pk in true]
        turns = _by_system(TurnList.objects.filter(recording__in=present))
        self.outside_diarisers = [name for name in plan.outside if name in turns]
        self.for_speakers = [one for one in self._every if one.pk in turns.get("", ())]
        # Those that this site's own systems would have to transcribe.
        self.audible = [
            one for one in dict.fromkeys(self._answered + self.for_boundaries) if one.original
        ]

    def for_words(self, has_own_systems: bool) -> list[Recording]:
        if has_own_systems:
            return [one for one in self._answered if one.original]
        return self._answered if self.outside_systems else []

    def notes(self, has_own_systems: bool) -> Iterator[str]:
        """Say what was asked for and is not scored, or is scored on less than all."""
        whole = len(self.referenced)
        if left_out := whole - len(self._answered):
            yield (
                f"{left_out} of {whole} recordings are left out of the word errors, since an "
                f"outside system has no output for them."
            )
        if has_own_systems and (silent := sum(not one.original for one in self._answered)):
            yield (
                f"{silent} of {whole} recordings are left out of the word errors, since they "
                f"have no sound to transcribe."
            )
        if not whole and self.outside_systems:
            yield "No recording has reference words, so no words are scored."
        if not self.for_speakers and self.outside_diarisers:
            yield "No recording has reference speakers, so no speakers are scored."
        if not self.for_boundaries and (self._plan.segmenters or self.outside_segmenters):
            yield "No recording has reference boundaries, so no segmenter is scored."
        if self._plan.segmenters and (scripted := self._scripted(has_own_systems)):
            yield (
                f"For {scripted} of {len(self.for_boundaries)} recordings, the “recognised” text "
                f"is captions or follows a script, which flatters the segmenters."
            )
        for name in self._plan.outside:
            if name in self.outside_segmenters:
                if missing := sum(one.pk not in self._lists[name] for one in self.for_boundaries):
                    yield (
                        f"{name} gave no boundaries for {missing} of {len(self.for_boundaries)} "
                        f"recordings, and is scored as having found none there."
                    )
            elif name not in (*self.outside_systems, *self.outside_diarisers):
                yield f"{name} is left out, since its output has been removed."

    def _scripted(self, has_own_systems: bool) -> int:
        """Count the recordings whose segmenters read people's words under the name of machines'."""
        with_sound = [one for one in self.for_boundaries if one.original]
        if not with_sound:
            return 0
        written = Transcript.objects.filter(
            Q(system="captions") | Q(settings__has_key="script"),
            pk__in=[one.transcript_id for one in with_sound if one.transcript_id],
        )
        return (
            len(self.for_boundaries) - len(with_sound) + (0 if has_own_systems else written.count())
        )


def _by_system(rows: QuerySet[Any]) -> dict[str, set[int]]:
    recordings: dict[str, set[int]] = {}
    for system, recording in rows.values_list("system", "recording"):
        recordings.setdefault(system, set()).add(recording)
    return recordings
