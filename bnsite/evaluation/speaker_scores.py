"""Score who spoke when: the recordings' own speakers, and outside systems'."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from bnsite.archive.models import Recording
from transcription.formats.rttm import SpeakerTurn, turns_in
from transcription.scoring.speakers import COLLAR, SpeakerErrors, speaker_errors

OWN = "this site"


class SpeakerScores:
    def __init__(self, recordings: list[Recording], outside: list[str]) -> None:
        self._wanted, self._outside = set(recordings), outside
        self._recordings: list[dict[str, Any]] = []
        # For each recording, this site's errors and then each outside system's.
        self._errors: list[list[SpeakerErrors]] = []
        self._silent = Counter[str]()

    def add(self, recording: Recording) -> None:
        if recording not in self._wanted:
            return
        lists = {
            own.system: list(map(SpeakerTurn._make, own.turns))
            for own in recording.turn_lists.all()
        }
        # A copy, since the job's own would keep its words to the end.
        copy = Recording.everything.get(pk=recording.pk)
        speakers = copy.speakers_of(copy.words) if copy.transcript else []
        words = [(copy.words[n], str(speaker.number)) for n, speaker in enumerate(speakers)]
        truth = lists.get("", [])
        errors = [speaker_errors(truth, turns_in(words), words)]
        errors += (speaker_errors(truth, lists.get(name, [])) for name in self._outside)
        names = OWN, *self._outside
        self._silent.update(
            name for name, own in zip(names, errors, strict=True) if not own.found_speakers
        )
        self._errors.append(errors)
        self._recordings.append(
            {"id": recording.pk, "title": recording.title, "found": list(map(_figures, errors))}
        )

    def notes(self) -> Iterator[str]:
        for name, count in self._silent.items():
            yield (
                f"There are no speakers from {name} for {count} of {len(self._recordings)} "
                f"recordings, so all the speech there counts as missed."
            )

    def figures(self) -> dict[str, Any] | None:
        if not self._recordings:
            return None
        by_system = zip((OWN, *self._outside), zip(*self._errors, strict=True), strict=True)
        rows = [
            {"name": name}
            | _figures(sum(own, SpeakerErrors()))
            | {"right_counts": sum(one.found_speakers == one.true_speakers for one in own)}
            for name, own in by_system
        ]
        return {"collar": COLLAR, "rows": rows, "recordings": self._recordings}


def _figures(errors: SpeakerErrors) -> dict[str, Any]:
    return errors.rates | {
        "wrong_words": errors.wrong_word_rate,
        "true_speakers": errors.true_speakers,
        "found_speakers": errors.found_speakers,
    }
