"""What a spreadsheet, or the files' own names, would change. Shown first, and then applied."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from django.db import transaction

from bnsite.archive.file_matching import RecordingNames, tails
from bnsite.archive.models import Collection, Recording
from bnsite.archive.revisions import log_changes
from bnsite.core.dates import (
    AmbiguousDateError,
    DateError,
    Order,
    order_shown_by,
    read_time,
    read_zone,
)
from bnsite.core.labels import usual_spellings
from bnsite.ingest.details import (
    LONGEST,
    Details,
    MetadataRules,
    date_details,
    describe,
    from_name,
    with_default_zone,
)
from bnsite.ingest.models import Expected, Upload
from bnsite.ingest.sheets import Rows
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from transcription.scoring.pairing import stem_of

FIELDS = ("date", "time", "zone", "channel", "programme", "title", "doubtful_date")
_NOTHING = re.compile(r"(?i)n/?a|none|null|nan|unknown|tb[acd]|[-–—?]*")


@dataclass
class Change:
    line: int
    name: str
    details: Details = field(default_factory=dict)
    # None for a file that has not come yet.
    recording: Recording | None = None
    # The same file went out again at another time.
    is_another_airing: bool = False
    fault: str = ""
    is_ambiguous: bool = False

    @property
    def before(self) -> str:
        return (
            describe({n: getattr(self.recording, n) for n in FIELDS if n != "title"})
            if self.recording
            else ""
        )

    @property
    def after(self) -> str:
        own = (
            {n: getattr(self.recording, n) for n in FIELDS if n != "title"}
            if self.recording
            else {}
        )
        return describe(own | self.details)


def changes_in(collection: Collection, rows: Rows, rules: MetadataRules) -> list[Change]:
    order = rules.order or order_shown_by(cells.get("date", "") for _, cells in rows)
    changes = [_read(line, cells, order, rules) for line, cells in rows]
    names, recordings = RecordingNames(collection), collection.recordings.in_bulk()
    for name in ("channel", "programme"):
        typed = [change.details for change in changes if change.details.get(name)]
        usual = usual_spellings(details[name] for details in typed)
        for details in typed:
            details[name] = usual[details[name]]
    # A file that was passed over as a duplicate may turn out to be another airing.
    skipped = collection.uploads.filter(
        state=Upload.State.DUPLICATE, recording__in=collection.recordings.all()
    )
    for pk, name in skipped.values_list("recording", "name"):
        if not names.find(name):
            names.add(pk, name)
    by_file: dict[frozenset[int], list[Change]] = defaultdict(list)
    for change in (change for change in changes if not change.fault):
        if found := names.find(change.name):
            by_file[frozenset(found)].append(change)
    for ids, own in by_file.items():
        _assign(own, [recordings[pk] for pk in sorted(ids)])
    return changes


def changes_by_name(collection: Collection, rules: MetadataRules) -> list[Change]:
    changes = []
    for recording in collection.recordings.exclude(original="").order_by("pk"):
        name = recording.filename or f"{recording.title}.x"
        details = with_default_zone(from_name(name, rules), rules)
        if doubt := details.pop("doubtful_date", None):
            changes.append(
                Change(
                    0,
                    name,
                    recording=recording,
                    fault=f"“{doubt}” reads two ways.",
                    is_ambiguous=True,
                )
            )
        elif any(getattr(recording, key) != value for key, value in details.items()):
            changes.append(Change(0, name, details, recording))
    return changes


@transaction.atomic
def apply_changes(collection: Collection, changes: list[Change]) -> int:
    """Apply the changes that have no fault, and return how many recordings they were for."""
    usable = [change for change in changes if not change.fault]
    edited = []
    for change in usable:
        if change.recording and change.is_another_airing:
            _air_again(change.recording, change)
        elif change.recording:
            Recording.objects.filter(pk=change.recording.pk).update(
                **clearing_doubtful_date(change.details)
            )
            edited.append(change.recording.pk)
    listed = [change for change in usable if change.line]
    paths = {change.name.casefold() for change in listed}
    old = Expected.objects.filter(collection=collection)
    old.filter(
        pk__in=[pk for pk, name in old.values_list("pk", "name") if name.casefold() in paths]
    ).delete()
    Expected.objects.bulk_create(
        Expected(
            collection=collection,
            name=change.name,
            stem=stem_of(change.name)[:255],
            details=change.details,
        )
        for change in listed
    )
    log_changes(edited)
    return sum(bool(change.recording) for change in usable)


def clearing_doubtful_date(details: Details) -> Details:
    return details | {"doubtful_date": ""} if "date" in details else details


def _read(line: int, cells: dict[str, str], order: Order | None, rules: MetadataRules) -> Change:
    change = Change(line, cells["file"][-1000:])
    given = {
        name: " ".join(cell.split()) for name, cell in cells.items() if not _NOTHING.fullmatch(cell)
    }
    try:
        details = date_details(given["date"], order) if "date" in given else {}
        if "time" in given:
            details["time"], zone = read_time(given["time"])
            details |= {"zone": zone} if zone else {}
        if "zone" in given and "zone" not in details:
            details["zone"] = read_zone(given["zone"])
    except DateError as error:
        change.fault, change.is_ambiguous = f"{error}.", isinstance(error, AmbiguousDateError)
        return change
    for name, most in LONGEST.items():
        if len(given.get(name, "")) > most:
            change.fault = f"The {name} is longer than {most} characters."
    if not tails(change.name):
        change.fault = "It names no file."
    change.details = with_default_zone(
        details | {name: given[name] for name in LONGEST if name in given}, rules
    )
    return change


def _assign(changes: list[Change], recordings: list[Recording]) -> None:
    """Rows that name the same file, and the recordings that it has become."""
    if len({recording.checksum or recording.pk for recording in recordings}) > 1:
        for change in changes:
            change.fault = f"{len(recordings)} different files have that name. Give its folder too."
        return

    def when(change: Change) -> tuple[object, object]:
        return change.details.get("date"), change.details.get("time")

    taken: dict[tuple[object, object], Recording] = {
        (one.date, one.time): one
        for one in recordings
        if any(when(c) == (one.date, one.time) for c in changes)
    }
    free = [one for one in recordings if one not in taken.values()]
    for change in changes:
        if when(change) in taken or (not change.details.get("date") and not free):
            change.recording = taken.get(when(change), recordings[0])
            if any(
                o is not change and o.is_another_airing and when(o) == when(change) for o in changes
            ):
                change.recording, change.fault = None, "It repeats an earlier row."
        else:
            change.is_another_airing = not free
            change.recording = taken[when(change)] = free.pop(0) if free else recordings[0]
        if change.is_another_airing and recordings[0].is_text:
            change.fault = "An earlier row gives this text another date."


def _air_again(first: Recording, change: Change) -> None:
    """It shares the original, which stays until the last of its airings is deleted."""
    copied = ("collection", "original", "checksum", "size", "duration", "channel", "programme")
    fields = {name: getattr(first, name) for name in copied} | {
        "title": PurePosixPath(change.name).stem[:255]
    }
    again = Recording.objects.create(filename=change.name, **fields | change.details)
    enqueue(Job.Kind.TRANSCRIBE, first.collection, again, Job.Priority.BACKFILL)
