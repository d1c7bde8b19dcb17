"""Give a recording the captions or the script that it follows."""

from pathlib import Path
from typing import Any

from bnsite.archive.models import Captions, Recording
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from transcription.errors import InputError
from transcription.formats.clock import LAG, on_media_clock
from transcription.formats.files import read_scripts
from transcription.formats.scripts import Script
from transcription.words import Seconds

# A file may understate its length, and an item may have been dropped on air.
OVERRUN = 1.25
MOST_WORDS_A_SECOND = 4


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


def script_in(path: Path, name: str, language: str | None = None) -> Script:
    scripts = read_scripts(path, name, language=language)
    if len(scripts) != 1 or not scripts[0].text:
        raise InputError("the file must hold the words of one recording")
    return scripts[0]


def on_recording_clock(script: Script, recording: Recording) -> Script:
    duration = recording.duration if recording.original else None
    return on_media_clock(script, duration, recording.collection.trusts_captions)


def is_too_long(script: Script, duration: Seconds | None) -> bool:
    """Tell whether captions or a script last far longer than a recording, on whatever clock."""
    starts = [cue.start or 0 for cue in script.utterances if cue.end]
    spoken = len(script.text.split()) / MOST_WORDS_A_SECOND
    length = max(starts) - min(starts) if starts else spoken
    return duration is not None and length > OVERRUN * duration + LAG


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
