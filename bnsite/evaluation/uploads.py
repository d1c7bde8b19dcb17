"""Read references and outside systems' output, match them to recordings by name, and keep them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from bnsite.archive.file_matching import RecordingNames
from bnsite.archive.models import Collection, Recording
from bnsite.archive.packing import unpack_words
from bnsite.evaluation.models import Draft, Output, Reference
from bnsite.evaluation.positions import Carrier
from bnsite.evaluation.references import Marks, Turns, keep, keep_turns, word_fields
from segmentation.boundary_files import SECONDS, UNSTATED, WORDS, read_boundaries
from transcription.errors import InputError
from transcription.formats.clock import on_media_clock
from transcription.formats.files import read_scripts
from transcription.formats.rttm import read_rttm
from transcription.formats.scripts import Script
from transcription.formats.text import text_lines
from transcription.languages.base import bare_words
from transcription.scoring.pairing import joined

OUTPUT, SPEAKERS = "output", "speakers"
DRAFTS_LAST = timedelta(days=1)


@dataclass
class Item:
    """One recording's part of one file."""

    file: str
    name: str
    recording: int | None = None
    title: str = ""
    script: dict[str, Any] | None = None
    word_count: int = 0
    unit: str = ""
    boundaries: list[float] | None = None
    turns: Turns | None = None
    # Why it will be left out.
    fault: str = ""
    replaces: bool = False
    # What else saving it does.
    effects: list[str] = field(default_factory=list)


def draft_of(
    collection: Collection,
    files: Iterable[tuple[str, Path]],
    content: str,
    purpose: str,
    system: str = "",
) -> Draft:
    """Read uploaded files and match them to recordings, for their uploader to look over.

    `content` is "words", "speakers", or the unit of boundaries whose files state none.
    """
    names = RecordingNames(collection)
    items: list[Item] = []
    for name, path in files:
        try:
            if content == SPEAKERS or name.lower().endswith(".rttm"):
                items += _turns(name, path)
            elif content == "words":
                items += _words(name, path, names, purpose, collection.language)
            else:
                items += _boundaries(name, path, content)
        except InputError as error:
            items.append(Item(name, "", fault=_sentence(error)))
    counts = Counter(item.file for item in items)
    for item in (item for item in items if not item.fault):
        # A file of one recording may be named for it, whatever it calls it inside.
        ways = [item.file, item.name] if counts[item.file] == 1 else [item.name]
        item.recording, item.fault = names.match(*ways)
    _check(items, purpose, system if purpose == OUTPUT else "")
    for item in (item for item in items if item.fault):
        item.script = item.turns = None
    Draft.objects.filter(created__lt=timezone.now() - DRAFTS_LAST).delete()
    return Draft.objects.create(
        collection=collection,
        purpose=purpose,
        system=system if purpose == OUTPUT else "",
        items=list(map(asdict, items)),
    )


@transaction.atomic
def accept(draft: Draft) -> int:
    """Return how many recordings got something."""
    # Of two requests at once, only one finds it.
    if not Draft.objects.filter(pk=draft.pk).delete()[0]:
        return 0
    present = draft.collection.recordings.in_bulk(
        [item["recording"] for item in draft.items if item["recording"]]
    )
    items = [Item(**own) for own in draft.items if not own["fault"] and own["recording"] in present]
    # What the recordings hold may have changed since the preview.
    _check(items, draft.purpose, draft.system)
    items = [item for item in items if not item.fault]
    for item in sorted(items, key=lambda item: item.recording or 0):
        if item.turns:
            keep_turns(present[item.recording], draft.system, item.turns)
            continue
        script = Script.from_json(item.script) if item.script else None
        keep(
            present[item.recording],
            draft.system,
            word_fields(script, draft.system, draft.purpose) if script else None,
            [] if item.boundaries is None else [Marks(draft.system, item.unit, item.boundaries)],
        )
    return len({item.recording for item in items})


def _words(
    file: str, path: Path, names: RecordingNames, purpose: str, language: str
) -> Iterator[Item]:
    scripts = read_scripts(path, file, purpose == OUTPUT, language)
    # A TRN file's ids are recordings, or else the utterances of the one that it is named for.
    if (
        scripts
        and scripts[0].format == "trn"
        and not any(names.match(s.name).recording for s in scripts)
    ):
        scripts = [replace(joined(scripts), name="")]
    for script in scripts or [Script("", "txt", [])]:
        item = Item(file, script.name, script=script.to_json(), word_count=len(script.text.split()))
        if script.sections:
            item.unit, item.boundaries = SECONDS, script.sections[1:]
        yield item


def _boundaries(file: str, path: Path, usual: str) -> Iterator[Item]:
    for found in read_boundaries(path, file):
        if not found.places or UNSTATED in found.places:
            unit = usual
        else:
            unit = SECONDS if SECONDS in found.places else WORDS
        places, _ = found.in_unit(unit) or ([], None)
        yield Item(file, found.name, unit=unit, boundaries=places)


def _turns(file: str, path: Path) -> Iterator[Item]:
    for name, turns in read_rttm(text_lines(path)).items():
        yield Item(file, name, turns=list(map(list, turns)))


def _check(items: list[Item], purpose: str, system: str) -> None:
    # A recording's turns may come with its words.
    counts = Counter((item.recording, bool(item.turns)) for item in items)
    for item in (item for item in items if item.recording):
        recording = Recording.objects.select_related("reference").get(pk=item.recording or 0)
        item.title = recording.title
        if counts[item.recording, bool(item.turns)] > 1:
            item.fault = "Another of these files is for the same recording."
        elif recording.is_text and not recording.has_times:
            item.fault = "That is an imported text, with neither sound nor times."
        elif item.turns:
            _check_turns(item, item.turns, recording, system)
        else:
            _check_fit(item, recording)
        if not (item.fault or item.turns):
            _check_replacement(item, recording, purpose, system)


def _check_turns(item: Item, turns: Turns, recording: Recording, system: str) -> None:
    last = max(start for start, *_ in turns)
    if recording.duration and last > recording.duration + 1:
        item.fault = f"A turn at {last:g} s is past the recording's end."
    item.replaces = recording.turn_lists.filter(system=system).exists()


def _check_fit(item: Item, recording: Recording) -> None:
    last = max(item.boundaries or [0])
    if item.unit == SECONDS and recording.duration and last > recording.duration + 1:
        item.fault = f"A boundary at {last:g} s is past the recording's end."
    elif item.unit == WORDS and hasattr(recording, "reference"):
        if last and last >= len(recording.reference.script.text.split()):
            item.fault = f"Position {last:g} is past the reference's last word."
    elif item.unit == WORDS and recording.is_text and recording.transcript:
        # As times, they outlast a correction or a later reference.
        words = unpack_words(recording.transcript.words)
        if last >= len(words):
            item.fault = f"Position {last:g} is past the captions' last word."
        else:
            item.unit = SECONDS
            item.boundaries = [words[int(place)].start for place in item.boundaries or ()]
    elif item.unit == WORDS:
        item.fault = "Word positions count the reference's words, so upload those first."
    elif item.script:
        _put_on_clock(item, Script.from_json(item.script), recording)


def _check_replacement(item: Item, recording: Recording, purpose: str, system: str) -> None:
    """Note what an item would take the place of. Refuse one that puts nothing there."""
    lists = {own.system: own for own in recording.boundary_lists.all()}
    old_list = lists.get(system) if item.boundaries is not None else None
    old: Reference | Output | None = None
    if item.script and system:
        old = recording.outputs.filter(system=system).first()
    elif item.script:
        old = getattr(recording, "reference", None)
    item.replaces, item.effects = bool(old or old_list), []
    text = Script.from_json(item.script).text if item.script else ""
    if old and bare_words(old.script.text) and not bare_words(text):
        item.fault = "It holds no words, so those that are there stay. Remove them first if wrong."
    elif old_list and old_list.places and not item.boundaries and not item.script:
        item.fault = (
            "It holds no boundaries, so those that are there stay. Remove them first if wrong."
        )
    elif isinstance(old, Reference):
        if old.purpose != purpose:
            item.effects.append(f"It was for {old.purpose}, and will be for {purpose}.")
        counted = [own for own in lists.values() if own.unit == WORDS and own is not old_list]
        carrier = Carrier(old.script.text, text)
        for own in counted:
            whose = f"The boundaries of {own.system}" if own.system else "Its story boundaries"
            item.effects.append(
                f"{whose} have no place in these words, and go to the bin."
                if carrier.carry(own.places) is None
                else f"{whose} are kept, beside the same words."
            )


def _put_on_clock(item: Item, script: Script, recording: Recording) -> None:
    try:
        item.script = on_media_clock(script, recording.duration).to_json()
    except InputError as error:
        item.fault = _sentence(error)


def _sentence(error: InputError) -> str:
    return f"{str(error)[0].upper()}{str(error)[1:]}."
