"""What a spreadsheet, or the files' own names, would change. One plan is shown, and applied."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bnsite.archive.file_matching import tails
from bnsite.archive.models import Collection, Recording
from bnsite.archive.revisions import log_changes
from bnsite.core.digests import digest_of
from bnsite.ingest.airings import Airing, add_rows, agree, slots_of, titled
from bnsite.ingest.details import (
    BLANK,
    Details,
    MetadataRules,
    describe,
    overlay,
    own_details,
)
from bnsite.ingest.kept_rows import keep_rows
from bnsite.ingest.listed_names import FileIndex
from bnsite.ingest.models import Expected, Upload
from bnsite.ingest.sheet_rows import Row, read_cells
from bnsite.ingest.sheets import Rows

MOST_AIRINGS = 500


@dataclass
class Change(Row):
    """One line of a preview."""

    # Blank for a file that has not come, and for a further airing.
    before: str = ""
    after: str = ""
    is_another_airing: bool = False
    # None for a file that has not come.
    recording: Recording | None = None
    # The first that it is about. A further airing has no recording until it is applied.
    airing: Airing | None = None


@dataclass
class Plan:
    collection: Collection
    changes: list[Change]
    # Each with a recording of the same file.
    airings: dict[Airing, Recording] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        """It differs if the preview would."""
        return digest_of([(c.name, c.before, c.after, c.fault) for c in self.changes])

    @property
    def doubt(self) -> str | None:
        """The first date that reads two ways."""
        return next((change.fault for change in self.changes if change.is_ambiguous), None)

    def apply(self) -> int:
        """Make the changes that have no fault, and count those for recordings that are here.

        The collection must have been locked since before the plan was made.
        """
        edited = [airing.recording.pk for airing in self.airings if airing.recording]
        for airing, sibling in self.airings.items():
            airing.save() if airing.recording else airing.create(sibling)
        usable = [change for change in self.changes if not change.fault]
        rows = [
            Expected(
                name=c.name, details=c.details, recording=c.airing.recording if c.airing else None
            )
            for c in usable
            if c.line
        ]
        keep_rows(self.collection, rows)
        log_changes(edited)
        return sum(bool(change.recording) for change in usable)


class _File(NamedTuple):
    # The same for all airings of the same bytes. Blank for a file that is about to come.
    key: str
    name: str


def plan_sheet(
    collection: Collection, cells: Rows, rules: MetadataRules, coming: Iterable[str] = ()
) -> Plan:
    """Rows for the files that are `coming` wait for those, even if others have their names."""
    plan = Plan(collection, [Change(**vars(row)) for row in read_cells(cells, rules)])
    airings, index = _files_in(collection)
    for name in coming:
        index.add(_File("", name), name)
    by_file, later = _matched(plan.changes, index, airings)
    for changes in later.values():
        for change in _consistent(changes):
            change.after = describe(change.details)
    names = {key: {one.filename for one in own} for key, own in airings.items()}
    # A copy under another name takes only the airings that the first name's rows have left.
    for file in sorted(by_file, key=lambda file: file.name not in names[file.key]):
        _plan_file(plan, file.name, airings[file.key], _consistent(by_file[file]))
    return plan


def plan_names(collection: Collection, rules: MetadataRules) -> Plan:
    """What a spreadsheet or a person gave a recording stays, whatever its name says."""
    plan = Plan(collection, [])
    for recording in collection.recordings.exclude(duration=None).order_by("pk"):
        airing, name = Airing.of(recording), recording.filename or f"{recording.title}.x"
        read = own_details(name, None, rules)
        change = Change(0, name, recording=recording)
        if (doubt := read.pop("doubtful_date", None)) and not airing.given.get("date"):
            change.fault, change.is_ambiguous = f"“{doubt}” reads two ways.", True
            plan.changes.append(change)
            continue
        airing.own = overlay(airing.own, read)
        if airing.changes:
            plan.changes.append(_described(change, [airing]))
            plan.airings[airing] = recording
    return plan


def _files_in(collection: Collection) -> tuple[dict[str, list[Airing]], FileIndex[_File]]:
    airings: dict[str, list[Airing]] = defaultdict(list)
    index, keys = FileIndex[_File](), {}
    captions = collection.recordings.filter(original="", captions__isnull=False)
    alone = {
        pk: digest_of(own) for pk, own in captions.values_list("pk", "captions__stored").iterator()
    }
    for one in collection.recordings.order_by("pk"):
        keys[one.pk] = key = one.checksum or alone.get(one.pk) or str(one.pk)
        airings[key].append(Airing.of(one))
        index.add(_File(key, one.filename), one.filename, one.title, one.source_id)
    # A file that was passed over as a duplicate may turn out to be another airing.
    skipped = collection.uploads.filter(state=Upload.State.DUPLICATE)
    for pk, name in skipped.values_list("recording", "name"):
        if pk in keys and not index.find(name):
            index.add(_File(keys[pk], name), name)
    return airings, index


def _matched(
    changes: list[Change], index: FileIndex[_File], airings: dict[str, list[Airing]]
) -> tuple[dict[_File, list[Change]], dict[str, list[Change]]]:
    """Return the rows of each file that is here, and of each name that is not."""
    near: dict[_File, list[tuple[int, Change]]] = defaultdict(list)
    later: dict[str, list[Change]] = defaultdict(list)
    for change in (change for change in changes if not change.fault):
        found = index.find(change.name)
        if not found or not all(file.key for file in found.files):
            later[tails(change.name)[0]].append(change)
        elif file := _meant(change.details, found.files, airings):
            near[file].append((found.distance, change))
        else:
            count = len({file.key for file in found.files})
            change.fault = f"{count} different files have that name. Give its folder or its title."
    by_file: dict[_File, list[Change]] = defaultdict(list)
    for file, own in near.items():
        closest = min(distance for distance, _ in own)
        for distance, change in own:
            # With rows for both late_two and late two, one file of those does not get both.
            (by_file[file] if distance == closest else later[tails(change.name)[0]]).append(change)
    return by_file, later


def _meant(row: Details, files: list[_File], airings: dict[str, list[Airing]]) -> _File | None:
    """Of several files with one name: the one with the row's date, or the one without any."""
    if len({file.key for file in files}) > 1 and "date" in row:
        dates = {file: {one.details["date"] for one in airings[file.key]} for file in files}
        dated = [file for file in files if row["date"] in dates[file]]
        files = dated or [file for file in files if dates[file] == {None}]
    return files[0] if len({file.key for file in files}) == 1 else None


def _consistent(changes: list[Change]) -> list[Change]:
    """Return one file's rows, without those that would overwrite an earlier one."""
    for change in changes[MOST_AIRINGS:]:
        change.fault = f"A file may be listed at most {MOST_AIRINGS} times."
    changes = changes[:MOST_AIRINGS]
    slots = slots_of([change.details for change in changes])
    slot_of = {n: slot for slot in slots for n in slot.rows}
    for n, change in enumerate(changes):
        for m, earlier in enumerate(changes[:n]):
            is_same_airing = n not in slot_of or m not in slot_of or slot_of[n] is slot_of[m]
            if is_same_airing and not earlier.fault:
                for name in _clashes(earlier.details, change.details):
                    change.fault = f"Line {earlier.line} gives this airing another {name}."
    return [change for change in changes if not change.fault]


def _clashes(one: Details, other: Details) -> Iterator[str]:
    return (name for name in one if not agree(one, other, [name]))


def _plan_file(plan: Plan, name: str, airings: list[Airing], changes: list[Change]) -> None:
    named = next((one for one in airings if one.filename == name), None)
    sibling = next(one.recording for one in (named, *airings) if one and one.recording)
    if not sibling.has_times:
        for slot in slots_of([change.details for change in changes])[1:]:
            for n in slot.rows:
                changes[n].fault = "An earlier row gives this text another date or channel."
        changes = [change for change in changes if not change.fault]
    own = named.own if named else own_details(name, None, MetadataRules.of(plan.collection))
    file = Airing(name, titled(name, own))
    found = add_rows(airings, file, [change.details for change in changes])
    for change, targets in zip(changes, found, strict=True):
        change.airing, change.recording = targets[0], targets[0].recording or sibling
        _described(change, targets)
        plan.airings |= dict.fromkeys(targets, sibling)


def _described(change: Change, airings: list[Airing]) -> Change:
    """A title is shown only where it is set."""
    has_title = "title" in change.details or any(
        one.recording and "title" in one.changes for one in airings
    )
    shown = [name for name in BLANK if has_title or name != "title"]
    old = [vars(one.recording) for one in airings if one.recording]
    change.before, change.after = (
        " | ".join(describe({name: details[name] for name in shown}) for details in every)
        for every in (old, [one.details for one in airings])
    )
    change.is_another_airing = not old
    return change
