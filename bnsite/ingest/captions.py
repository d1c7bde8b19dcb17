"""Take captions or a script, for the recording that has its name."""

from pathlib import Path, PurePosixPath
from typing import Any

from django.db import transaction
from django.db.models import Q

from bnsite.archive.file_matching import is_same_path
from bnsite.archive.models import Captions, Collection, Recording
from bnsite.ingest.details import Details
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from transcription.errors import InputError
from transcription.formats.clock import on_media_clock
from transcription.formats.files import UNREAD, read_scripts
from transcription.formats.scripts import Script
from transcription.languages.names import language_code
from transcription.scoring.pairing import stem_of
from transcription.words import Seconds

SUFFIXES = {
    ".srt",
    ".vtt",
    ".sbv",
    ".ttml",
    ".dfxp",
    ".ass",
    ".ssa",
    ".smi",
    ".sami",
    ".sub",
    ".itt",
    ".webvtt",
    ".xml",
    ".trs",
    ".txt",
    *UNREAD,
}


def is_captions(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in SUFFIXES


def ingest_captions(
    collection: Collection, name: str, path: Path, details: Details, priority: int
) -> tuple[Recording, bool]:
    """Attach captions to the recording of their name. Return it, and whether it changed.

    If there is no such recording, timed captions become one. Raises InputError.
    """
    tag = language_code(PurePosixPath(PurePosixPath(name).stem).suffix[1:])
    script = script_in(path, name, tag or collection.language)
    if tag and collection.language not in ("", tag):
        raise InputError("its name says that it is in another language than the collection")
    with transaction.atomic():
        Collection.everything.select_for_update(no_key=True).get(pk=collection.pk)
        if not (recordings := _named(collection, name)):
            if not (end := _end_of(script)):
                raise InputError(
                    f"no recording here is called {stem_of(name)}, and a script has no "
                    f"times of its own"
                )
            fields = {"title": PurePosixPath(name).stem[:255]} | details
            recordings = [collection.recordings.create(filename=name, duration=end, **fields)]
        others = Captions.objects.filter(recording__in=recordings)
        if other := next((one for one in others if not is_same_path(one.name, name)), None):
            if other.script.text == script.text:
                return recordings[0], False
            raise InputError(
                f"its recording already follows {other}; to replace that, use the recording's page"
            )
        changes = [attach(one, name, script, priority) for one in recordings]
    return recordings[0], any(changes)


def attach(
    recording: Recording, name: str, script: Script, priority: int = Job.Priority.NEW
) -> bool:
    old = Captions.objects.filter(recording=recording).first()
    if old and old.script == script:
        return False
    if not recording.original and not any(one.end for one in script.utterances):
        raise InputError("that recording has no sound, and a script has no times of its own")
    on_recording_clock(script, recording)
    # Their own times are stored, because a recording that comes later decides what they mean.
    Captions.objects.update_or_create(
        recording=recording, defaults={"name": name, "stored": script.to_json()}
    )
    enqueue(Job.Kind.TRANSCRIBE, recording.collection, recording, priority)
    return True


def captions_only_recording(collection: Collection, name: str) -> Recording | None:
    """Return the recording that was made from captions which came before this media file."""
    alone = collection.recordings.filter(original="", captions__isnull=False)
    found = (
        one
        for one in alone.filter(filename__icontains=PurePosixPath(name).stem)
        if _fits(one.filename, name)
    )
    return next(found, None)


def script_in(path: Path, name: str, language: str | None = None) -> Script:
    scripts = read_scripts(path, name, language=language)
    if len(scripts) != 1 or not scripts[0].text:
        raise InputError("the file must hold the words of one recording")
    return scripts[0]


def on_recording_clock(script: Script, recording: Recording) -> Script:
    duration = recording.duration if recording.original else None
    return on_media_clock(script, duration, recording.collection.trusts_captions)


def _end_of(script: Script) -> Seconds:
    return max(one.end or 0 for one in on_media_clock(script, None).utterances)


def _named(collection: Collection, name: str) -> list[Recording]:
    """Every airing of the one file that has this name."""
    part = PurePosixPath(name).name.partition(".")[0]
    near = collection.recordings.filter(Q(filename__icontains=part) | Q(title=part), source_id="")
    found = [one for one in near.order_by("pk") if _fits(name, one.filename or one.title)]
    if len({one.checksum for one in found}) > 1:
        raise InputError(
            f"{len(found)} recordings are called {stem_of(name)}; add it on the page of "
            f"the right one"
        )
    return found


def _fits(captions: str, media: str) -> bool:
    """As evening.srt, evening.en.srt and evening.mp4.srt fit evening.mp4, in the same folder."""
    own, other = PurePosixPath(captions).with_suffix(""), PurePosixPath(media)
    is_tagged = own.suffix.lower() == other.suffix.lower() or language_code(own.suffix[1:])
    ways = {own, own.with_suffix("") if is_tagged else own}
    bare = other.with_suffix("")
    if is_captions(media) and language_code(bare.suffix[1:]):
        bare = bare.with_suffix("")
    return any(is_same_path(str(way), str(bare)) for way in ways)


def set_captions(recording: Recording, file: Any) -> None:
    """Attach an uploaded file of captions to a recording. Raises InputError.

    Without a file, the recording goes back to recognised words.
    """
    if not recording.has_times or not (file or recording.original):
        raise InputError("that recording has no sound")
    if file:
        path, language = Path(file.temporary_file_path()), recording.collection.language
        attach(recording, file.name, script_in(path, file.name, recording.language or language))
        return
    deleted, _ = Captions.objects.filter(recording=recording).delete()
    if deleted:
        enqueue(Job.Kind.RESCORE, recording.collection, recording, Job.Priority.NEW)
