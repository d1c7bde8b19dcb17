"""Find the channels that hold a programme's speech, and those that say something else meanwhile."""

from collections.abc import Sequence
from dataclasses import dataclass

import av

from transcription.audio import RATE
from transcription.audio.activity import Activity, Meter, group_channels, is_copy, take_turns
from transcription.audio.channels import Channel, parse_channels, spell_channels
from transcription.audio.containers import Source, audio_tracks, may_restart, open_media
from transcription.audio.decoding import BLOCK, Wanted, decode_tracks
from transcription.audio.mixing import Mix
from transcription.errors import InputError
from transcription.languages.names import language_code, language_name
from transcription.words import Seconds

# Of each block of stereo, this much is decoded to see whether its sides differ.
GLANCE: Seconds = 2
_Disposition = av.stream.Disposition
_COMMENTARY = _Disposition.visual_impaired | _Disposition.descriptions | _Disposition.comment


@dataclass(frozen=True)
class AudioService:
    """Channels that belong together: the main sound, say, or a second language, or description."""

    channels: tuple[Channel, ...]
    # Such as "track 2 (Spanish)" or "the right channel".
    label: str

    @property
    def key(self) -> str:
        return spell_channels(self.channels)


@dataclass(frozen=True)
class _Track:
    channels: int
    is_default: bool
    is_commentary: bool
    language: str | None


def programme_sound(source: Source) -> Mix:
    """Return the channels that are transcribed by default. A Mix is returned as it is."""
    return source if isinstance(source, Mix) else Mix(source, find_services(source)[0].channels)


def find_services(source: Source) -> list[AudioService]:
    """Return the default service, and then each other that speaks at the same time."""
    tracks = _tracks_of(source)
    groups = [[Channel(0)]]
    if not _is_one_sound(source, tracks):
        groups = _groups(source, tracks)
    return [AudioService(tuple(group), _label(group, tracks)) for group in groups]


def chosen_service(source: Source, typed: str) -> AudioService:
    """Return the tracks or channels that a person names. Raises InputError.

    In a file of one track, 1 is its default sound, and any other plain number is a channel's.
    """
    tracks = _tracks_of(source)
    try:
        channels = parse_channels(typed)
    except ValueError as error:
        raise InputError(str(error)) from error
    if len(tracks) == 1 and channels == (Channel(0),):
        return find_services(source)[0]
    if len(tracks) == 1 and tracks[0].channels > 1:
        channels = tuple(Channel(0, c.track) if c.number is None else c for c in channels)
    for channel in channels:
        if channel.track >= len(tracks):
            raise InputError(f"it has no track {channel.track + 1}, but only {len(tracks)}")
        if (channel.number or 0) >= (count := max(tracks[channel.track].channels, 1)):
            raise InputError(f"track {channel.track + 1} has no such channel, but only {count}")
    return AudioService(channels, _label(channels, tracks))


def _tracks_of(source: Source) -> list[_Track]:
    with open_media(source) as container:
        if not may_restart(container):
            return list(map(_described, audio_tracks(container)))
    with open_media(source, probe_all=True) as container:
        return list(map(_described, audio_tracks(container)))


def _described(track: av.AudioStream) -> _Track:
    return _Track(
        track.codec_context.layout.nb_channels,
        bool(track.disposition & _Disposition.default),
        bool(track.disposition & _COMMENTARY) or track.language == "qad",
        track.language,
    )


def _is_one_sound(source: Source, tracks: list[_Track]) -> bool:
    """Tell whether it is plain mono or stereo, as most files are, and needs no closer look."""
    with open_media(source) as container:
        # A broadcast stream may change its number of channels.
        if len(tracks) > 1 or tracks[0].channels > 2 or container.format.name == "mpegts":
            return False
    if tracks[0].channels < 2:
        return True
    glances = decode_tracks(source, [0], RATE, wanted=lambda time: time % BLOCK < GLANCE)
    sides = (blocks[0][:, : int(GLANCE * RATE)] for blocks in glances)
    wide = {n for n, own in enumerate(sides) if own.any(1).sum() > 1 and not is_copy(*own[:2])}
    return not wide or _groups(source, tracks, lambda time: time // BLOCK in wide) == [[Channel(0)]]


def _groups(
    source: Source, tracks: list[_Track], wanted: Wanted | None = None
) -> list[list[Channel]]:
    numbers = sorted(
        range(len(tracks)), key=lambda n: (tracks[n].is_commentary, not tracks[n].is_default)
    )
    activities = _activity(source, numbers, wanted)
    apart = {n for n in numbers if tracks[n].is_commentary}
    groups = group_channels(activities, apart) or [[Channel(numbers[0])]]
    return [_with_whole_tracks(group, activities) for group in groups]


def _activity(source: Source, numbers: list[int], wanted: Wanted | None) -> dict[Channel, Activity]:
    """Measure each channel that is not silent throughout, in the order of the tracks given."""
    meter = Meter()
    for blocks in decode_tracks(source, numbers, RATE, wanted=wanted):
        rows = ((Channel(t, n), row) for t, block in blocks.items() for n, row in enumerate(block))
        meter.add({channel: row for channel, row in rows if row.any()})
    activities = meter.finish()
    return {
        c: activities[c]
        for c in sorted(activities, key=lambda c: (numbers.index(c.track), c.number))
    }


def _with_whole_tracks(group: list[Channel], activities: dict[Channel, Activity]) -> list[Channel]:
    """Name a track in place of its channels, if they are all there and are one sound."""
    named: set[Channel] = set()
    for track in {channel.track for channel in group}:
        own = [channel for channel in activities if channel.track == track]
        is_whole = set(own) <= set(group) and not take_turns(
            [activities[channel] for channel in own]
        )
        named |= {Channel(track)} if is_whole else set(own) & set(group)
    return sorted(named, key=lambda channel: (channel.track, channel.number or 0))


def _label(channels: Sequence[Channel], tracks: list[_Track]) -> str:
    def name(channel: Channel) -> str:
        track, part = tracks[channel.track], ""
        if channel.number is not None:
            sides = ("the left channel", "the right channel") if track.channels == 2 else ()
            part = sides[channel.number] if channel.number < len(sides) else ""
            part = part or f"channel {channel.number + 1}"
            if len(tracks) == 1:
                return part
        whole = f"track {channel.track + 1}"
        if track.is_commentary:
            whole += " (description or commentary)"
        elif len(tracks) > 1 and (code := language_code(track.language or "")):
            whole += f" ({language_name(code)})"
        return f"{part} of {whole}" if part else whole

    return " and ".join(map(name, channels))
