"""The airings of one file, and what a further copy or a spreadsheet's rows make of them.

Previews and intake both work this out in memory. Only `Airing.save` writes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from bnsite.archive.models import Captions, Recording
from bnsite.ingest.caption_names import untagged
from bnsite.ingest.details import BLANK, Details, overlay, typed
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue

# What tells one airing of a file from another.
SLOT = ("date", "time", "channel")
FILE_FIELDS = ("original", "checksum", "size", "duration")


@dataclass(eq=False)
class Airing:
    filename: str
    # From the file's name and tags.
    own: Details
    # From spreadsheets and people. These stand over the file's own.
    given: Details = field(default_factory=dict)
    # None until it is saved.
    recording: Recording | None = None

    @classmethod
    def of(cls, recording: Recording) -> Airing:
        own = {"doubtful_date": recording.doubtful_date} if recording.doubtful_date else {}
        own |= typed(recording.own_details)
        airing = cls(recording.filename, own, typed(recording.given_details), recording)
        # Whatever neither explains was typed in. A typed date can bring its time to light.
        for _ in range(2):
            airing.given |= {name: getattr(recording, name) for name in airing.changes}
        return airing

    @property
    def details(self) -> Details:
        return BLANK | overlay(self.own, self.given)

    @property
    def changes(self) -> Details:
        """The details that its recording does not have yet."""
        return {
            name: value
            for name, value in self.details.items()
            if not self.recording or getattr(self.recording, name) != value
        }

    def complete(self, own: Details, given: Details) -> None:
        """Take from another copy of the file what is still unknown. It overrules nothing."""
        known = self.details
        self.given = {name: v for name, v in given.items() if not known[name]} | self.given
        if "date" in own:
            self.own.pop("doubtful_date", None)
        self.own = overlay(own, self.own)

    def save(self) -> None:
        """Write its details to its recording. The caller logs the change."""
        assert self.recording
        fields = self._fields()
        Recording.everything.filter(pk=self.recording.pk).update(**fields)
        vars(self.recording).update(fields)

    def create(
        self, like: Recording, priority: int = Job.Priority.BACKFILL, batch: int = 0
    ) -> Recording:
        """Save it as a new recording, which shares the original and the captions of another."""
        shared = {name: getattr(like, name) for name in (*FILE_FIELDS, "chosen_track")}
        self.recording = like.collection.recordings.create(
            imported_as=imported_as(self.own),
            **shared | {"original": like.original.name or ""},
            **self._fields(),
        )
        if captions := Captions.objects.filter(recording=like.pk or 0).first():
            Captions.objects.create(
                recording=self.recording, name=captions.name, stored=captions.stored
            )
        enqueue(Job.Kind.TRANSCRIBE, like.collection, self.recording, priority, batch)
        return self.recording

    def _fields(self) -> Details:
        sources = {"own_details": self.own, "given_details": self.given}
        return self.changes | sources | {"filename": self.filename}


def titled(name: str, own: Details) -> Details:
    return {"title": PurePosixPath(untagged(name)).stem[:255] or "Untitled"} | own


def imported_as(own: Details) -> str:
    parts = own.get("date") or own.get("doubtful_date"), own.get("time")
    return " ".join(str(part) for part in parts if part not in (None, ""))[:100]


def add_copy(airings: list[Airing], copy: Airing) -> Airing:
    """Add a copy of a file to its airings, unless it is one of them. Return the one that it is."""
    when = imported_as(copy.own)
    tests = [
        lambda old: old.filename == copy.filename,
        # Its date may have been corrected since.
        lambda old: (
            when and old.recording.imported_as == when and agree(old.own, copy.own, ["channel"])
        ),
        lambda old: "date" in copy.own and old.details["date"] and agree(old.details, copy.own),
        # Where either has no date, nothing says that they are two airings.
        lambda old: not when or not imported_as(old.details),
    ]
    if same := next((old for test in tests for old in airings if test(old)), None):
        same.complete(copy.own, copy.given)
        return same
    airings.append(copy)
    return copy


def add_rows(airings: list[Airing], file: Airing, rows: Sequence[Details]) -> list[list[Airing]]:
    """Apply one spreadsheet's rows for a file to its airings. Return each row's airings.

    `file` has the name that the rows give, and what that says. A row corrects an airing of that
    name which no other row is about, and is a further airing if there is none.
    """
    named = [one for one in airings if one.filename == file.filename]
    slots = slots_of(rows)
    common = {
        name: value
        for name, value in (named[0].given if named else file.given).items()
        if name in ("channel", "programme", "title")
        and all(one.given.get(name) == value for one in named)
    }
    places = _places(slots, named, airings)
    for slot in slots:
        if slot not in places:
            places[slot] = Airing(file.filename, dict(file.own), dict(common))
            airings.append(places[slot])
    of_row = {n: [places[slot]] for slot in slots for n in slot.rows}
    every = list(dict.fromkeys([*named, *places.values()])) or airings
    for n, row in enumerate(rows):
        if n not in of_row:
            alike = [one for one in every if agree(one.details, row, ["channel"])]
            of_row[n] = alike or every
    for n, row in enumerate(rows):
        for airing in of_row[n]:
            airing.given = overlay(airing.given, row)
    return [of_row[n] for n in range(len(rows))]


@dataclass(eq=False)
class Slot:
    """The rows of a spreadsheet, by their numbers, that are about one airing."""

    rows: list[int]
    details: Details


def slots_of(rows: Sequence[Details]) -> list[Slot]:
    """Group one file's rows by airing. A row that names no airing holds for all, and is in none."""
    has_channels = len({row["channel"] for row in rows if "channel" in row}) > 1
    slots: list[Slot] = []
    for n, row in enumerate(rows):
        if "date" in row or "time" in row or (has_channels and "channel" in row):
            if same := next((slot for slot in slots if agree(slot.details, row)), None):
                same.rows.append(n)
                same.details = same.details | row
            else:
                slots.append(Slot([n], row))
    return slots


def agree(one: Details, other: Details, names: Sequence[str] = SLOT) -> bool:
    """Tell whether each of these details is the same in both, or unknown in one."""
    return all(not one.get(n) or not other.get(n) or one[n] == other[n] for n in names)


def _places(slots: list[Slot], named: list[Airing], airings: list[Airing]) -> dict[Slot, Airing]:
    """Give slots the airings that there are. The closest are matched first."""
    now = {one: one.details for one in airings}

    def is_same(slot: Slot, one: Airing) -> bool:
        return all(now[one][name] == slot.details[name] for name in SLOT if name in slot.details)

    passes = [
        (named or airings, is_same),
        (named or airings, lambda slot, one: agree(now[one], slot.details)),
        (named, lambda slot, one: now[one]["date"] == slot.details.get("date")),
        (named, lambda slot, one: True),
    ]
    places: dict[Slot, Airing] = {}
    for among, test in passes:
        for slot in (slot for slot in slots if slot not in places):
            taken = set(places.values())
            if found := next((a for a in among if a not in taken and test(slot, a)), None):
                places[slot] = found
    return places
