"""Read references and outside systems' output, match them to recordings by name, and keep them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from bnsite.archive.file_matching import RecordingNames
from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.models import BoundaryList, Draft, Output, Reference
from bnsite.evaluation.references import Marks, keep, word_fields
from segmentation.boundary_files import SECONDS, UNSTATED, WORDS, read_boundaries
from transcription.errors import InputError
from transcription.formats.clock import on_media_clock
from transcription.formats.files import read_scripts
from transcription.formats.scripts import Script
from transcription.scoring.pairing import joined

OUTPUT = "output"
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
    # Why it will be left out.
    fault: str = ""
    replaces: bool = False


def draft_of(
    collection: Collection,
    files: Iterable[tuple[str, Path]],
    content: str,
    purpose: str,
    system: str = "",
) -> Draft:
    """Read uploaded files and match them to recordings, for their uploader to look over.

    `content` is "words", or the unit of boundaries whose files state none.
    """
    names = RecordingNames(collection)
    items: list[Item] = []
    for name, path in files:
        try:
            items += (
                _words(name, path, names, purpose, collection.language)
                if content == "words"
                else _boundaries(name, path, content)
            )
        except InputError as error:
            items.append(Item(name, "", fault=_sentence(error)))
    counts = Counter(item.file for item in items)
    for item in (item for item in items if not item.fault):
        # A file of one recording may be named for it, whatever it calls it inside.
        ways = [item.file, item.name] if counts[item.file] == 1 else [item.name]
        item.recording, item.fault = names.match(*ways)
    _check(items, system if purpose == OUTPUT else "")
    for item in (item for item in items if item.fault):
        item.script = None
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
    for item in sorted(items, key=lambda item: item.recording or 0):
        script = Script.from_json(item.script) if item.script else None
        keep(
            present[item.recording],
            draft.system,
            word_fields(script, draft.system, draft.purpose) if script else None,
            [] if item.boundaries is None else [Marks(draft.system, item.unit, item.boundaries)],
        )
    return len(items)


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


def _check(items: list[Item], system: str) -> None:
    matched = [item for item in items if item.recording]
    ids = [item.recording for item in matched]
    recordings = Recording.objects.in_bulk(ids)
    references = {own.recording_id: own for own in Reference.objects.filter(recording__in=ids)}
    outputs = set(
        Output.objects.filter(recording__in=ids, system=system).values_list("recording", flat=True)
    )
    lists = set(
        BoundaryList.objects.filter(recording__in=ids, system=system).values_list(
            "recording", flat=True
        )
    )
    counts = Counter(ids)
    for item in matched:
        assert item.recording
        recording, reference = recordings[item.recording], references.get(item.recording)
        has_words = item.recording in (outputs if system else references)
        item.title = recording.title
        item.replaces = bool(item.script and has_words) or (
            item.boundaries is not None and item.recording in lists
        )
        last = max(item.boundaries or [0])
        if counts[item.recording] > 1:
            item.fault = "Another of these files is for the same recording."
        elif recording.is_text:
            item.fault = "That is an imported text, with no sound to transcribe."
        elif item.unit == WORDS and not reference:
            item.fault = "Word positions count the reference's words, so upload those first."
        elif item.unit == WORDS and reference and last >= len(reference.script.text.split()):
            item.fault = f"Position {last:g} is past the reference's last word."
        elif item.unit == SECONDS and recording.duration and last > recording.duration + 1:
            item.fault = f"A boundary at {last:g} s is past the recording's end."
        elif item.script:
            _put_on_clock(item, Script.from_json(item.script), recording)


def _put_on_clock(item: Item, script: Script, recording: Recording) -> None:
    try:
        item.script = on_media_clock(script, recording.duration).to_json()
    except InputError as error:
        item.fault = _sentence(error)


def _sentence(error: InputError) -> str:
    return f"{str(error)[0].upper()}{str(error)[1:]}."
