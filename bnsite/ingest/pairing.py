"""Bring captions and recordings together by name, whichever comes first. None is ever replaced.

A name may be used again each day. So captions go to the recording that was sent with them, or else
to the only one of their name that has none and is long enough. The caller holds the collection's
lock.
"""

from dataclasses import dataclass
from pathlib import PurePosixPath

from django.db.models import Q, QuerySet

from bnsite.archive.models import Captions, Collection, Recording
from bnsite.archive.revisions import log_changes
from bnsite.ingest.airings import Airing, titled
from bnsite.ingest.caption_names import Fit, fit, language_tag, untagged
from bnsite.ingest.captions import attach, is_too_long
from bnsite.ingest.details import MetadataRules, own_details
from bnsite.ingest.file_names import dates_in
from bnsite.ingest.kept_rows import apply_kept_rows, use_up
from bnsite.ingest.models import Upload
from transcription.errors import InputError
from transcription.formats.clock import on_media_clock
from transcription.formats.scripts import Script
from transcription.languages.names import language_name
from transcription.words import Seconds

State = Upload.State


@dataclass
class EarlierCaptions:
    """What came before a media file, and is named for it."""

    # The airings of captions that were indexed alone.
    alone: list[Recording]
    waiting: list[Upload]
    notice: str = ""


def place_captions(upload: Upload, script: Script, rules: MetadataRules, priority: int) -> None:
    """Attach captions, index them alone, or let them wait. Raises InputError."""
    collection, name = upload.collection, upload.name
    is_timed = any(cue.end for cue in script.utterances)
    named = _named(Recording.everything.filter(collection=collection), name)
    foreign = _foreign_language(collection, name)
    if foreign:
        others = [upload.comes_with] if upload.comes_with else [_name_of(one) for one in named]
        if others and fit(name, others[0]) != Fit.WHOLE:
            raise InputError("its name says that it is in another language than the collection")
    if fit(name, upload.comes_with):
        return _wait(upload, script, f"It waits for {upload.comes_with}.")
    if same := [one for one in named if hasattr(one, "captions") and _says(one, script)]:
        return _follow(upload, script, same, rules, priority)
    here = [one for one in named if not one.removed and (one.original or is_timed)]
    short = [one for one in here if one.original and _is_other_days(name, script, one.duration)]
    here = [one for one in here if one not in short]
    bare = [one for one in here if not hasattr(one, "captions")]
    if (count := len({one.checksum for one in bare})) > 1:
        raise InputError(
            f"{count} recordings are called {_title(name)}; add it on the page of the right one"
        )
    # Captions under the very name of those that are here are the next day's. Others are a rival.
    if bare or (here and not any(_is_namesake(one.captions.name, name) for one in here)):
        return _follow(upload, script, bare or here, rules, priority)
    if foreign and not named:
        cause = f"Its name says that it is in {language_name(foreign)}, unlike the collection"
        return _wait(
            upload, script, f"{cause}. It waits for a recording called {PurePosixPath(name).stem}."
        )
    if is_timed:
        _index_alone(upload, script, rules, priority)
    else:
        cause = "A script has no times of its own"
        _wait(upload, script, f"{cause}, so it waits for the next recording called {_title(name)}.")
    if here or short:
        why = (
            f"“{here[-1]}” keeps the captions that it has; to replace those, use its page."
            if here
            else f"It is far longer than the “{short[-1]}” that is here; to add it, use that page."
        )
        upload.message = f"{upload.message} {why}".strip()


def earlier_captions(
    collection: Collection, name: str, duration: Seconds | None
) -> EarlierCaptions:
    waiting = collection.uploads.filter(state=State.WAITING, name__icontains=_first_part(name))
    fitting = [one for one in waiting.order_by("pk") if _waits_for(one, name)]
    captioned = collection.recordings.filter(original="", captions__isnull=False)
    near = captioned.filter(filename__icontains=_first_part(name)).select_related("captions")
    alone = [one for one in near.order_by("pk") if fit(one.filename, name)]
    closest = max((fit(one.filename, name) for one in alone), default=Fit.NONE)
    alone = [one for one in alone if fit(one.filename, name) == closest]
    if sent := [one for one in fitting if one.comes_with == name]:
        # Of two with one name, the first was left by an upload that was given up.
        latest = sorted({one.name: one for one in sent}.values(), key=lambda one: one.pk)
        script = _kept(latest[0])
        return EarlierCaptions([one for one in alone if _says(one, script)], latest)
    count = len(alone) + len(fitting)
    alone = [one for one in alone if not _is_other_days(name, one.captions.script, duration)]
    fitting = [one for one in fitting if not _is_other_days(name, _kept(one), duration)]
    if count and not (alone or fitting):
        notice = "Captions of its name are far longer. If they are its own, add them on its page."
        return EarlierCaptions([], [], notice)
    rivals = max(
        len({one.captions.script.text for one in alone}),
        1 + len(fitting) - len({one.name for one in fitting}),
    )
    if rivals > 1:
        notice = f"{rivals} files of captions have its name. Add the right one on its page."
        return EarlierCaptions([], [], notice)
    return EarlierCaptions(alone, fitting)


def hand_over(
    waiting: list[Upload], recordings: list[Recording], rules: MetadataRules, priority: int
) -> None:
    """Give the captions that waited for a file to its airings."""
    for upload in waiting:
        script, upload.script = _kept(upload), None
        try:
            _follow(upload, script, recordings, rules, priority)
        except InputError as error:
            upload.refuse(error)
        upload.save()


def _follow(
    upload: Upload, script: Script, recordings: list[Recording], rules: MetadataRules, priority: int
) -> None:
    had = {one.pk: one for one in Captions.objects.filter(recording__in=recordings)}
    bare = [one for one in recordings if one.pk not in had and not one.removed]
    for one in bare:
        attach(one, upload.name, script, priority)
        airing = Airing.of(one)
        airing.complete(own_details(upload.name, None, rules), rules.fixed)
        airing.save()
    if bare:
        log_changes(one.pk for one in bare)
        upload.state, upload.message, upload.recording = State.ADDED, "", bare[0]
        return
    for one in recordings:
        if one.removed or _is_copy(had[one.pk], upload.name, script):
            return upload.note_duplicate(one)
    raise InputError(
        f"its recording already follows {had[recordings[0].pk]}; to replace that, use the "
        f"recording's page"
    )


def _index_alone(upload: Upload, script: Script, rules: MetadataRules, priority: int) -> None:
    collection, name = upload.collection, upload.name
    end = max(cue.end or 0 for cue in on_media_clock(script, None).utterances)
    file = Airing(name, titled(name, own_details(name, None, rules)), dict(rules.fixed))
    rows = apply_kept_rows(collection, airings := [file], file, rules)
    for airing in airings:
        recording = airing.create(Recording(collection=collection, duration=end), priority)
        Captions.objects.create(recording=recording, name=name, stored=script.to_json())
    use_up(rows)
    upload.state, upload.recording = State.ADDED, file.recording


def _wait(upload: Upload, script: Script, message: str) -> None:
    for old in upload.collection.uploads.filter(state=State.WAITING, name=upload.name):
        if _kept(old) == script:
            old.delete()
    upload.state, upload.script, upload.message = State.WAITING, script.to_json(), message


def _kept(upload: Upload) -> Script:
    assert upload.script
    return Script.from_json(upload.script)


def _waits_for(upload: Upload, media: str) -> bool:
    least = Fit.WHOLE if _foreign_language(upload.collection, upload.name) else Fit.TAGGED
    return fit(upload.name, media) >= max(least, fit(upload.name, upload.comes_with))


def _named(among: QuerySet[Recording], captions: str) -> list[Recording]:
    """Return the recordings whose names these captions fit best."""
    part = _first_part(captions)
    near = among.filter(Q(filename__icontains=part) | Q(title=part), source_id="").order_by("pk")
    fits = {one: fit(captions, _name_of(one)) for one in near}
    # Captions that stand alone have the very name, which says nothing against a tag.
    closest = max((own for one, own in fits.items() if one.original), default=Fit.NONE)
    return [one for one, own in fits.items() if own and (own == closest or not one.original)]


def _is_other_days(name: str, script: Script, duration: Seconds | None) -> bool:
    """A name with no date may be used daily, and then says less than the lengths do."""
    return not dates_in(name) and is_too_long(script, duration)


def _foreign_language(collection: Collection, name: str) -> str | None:
    tag = language_tag(name)
    return tag if collection.language not in ("", tag) else None


def _says(recording: Recording, script: Script) -> bool:
    return recording.captions.script.text == script.text


def _is_copy(old: Captions, name: str, script: Script) -> bool:
    """Another format may round the times. In the same file, other times are meant."""
    is_retimed = _is_namesake(old.name, name) and old.script.utterances != script.utterances
    return old.script.text == script.text and not is_retimed


def _is_namesake(one: str, other: str) -> bool:
    return PurePosixPath(one).name.casefold() == PurePosixPath(other).name.casefold()


def _name_of(recording: Recording) -> str:
    return recording.filename or recording.title


def _title(captions: str) -> str:
    return PurePosixPath(untagged(captions)).stem


def _first_part(name: str) -> str:
    return PurePosixPath(name).name.partition(".")[0]
