"""Find the audio track that has the speech. A broadcast master may start with a silent one."""

from itertools import islice

from transcription.audio import Source, Track, open_media, read_audio, sound_tracks
from transcription.errors import InputError
from transcription.voice import detect_voice

# In blocks of ten seconds. Bars and tone may come first, so a second look goes further.
LOOKS = (12, 120)
# In frames of the voice detector: about three seconds.
ENOUGH_SPEECH = 100


def speech_track(source: Source) -> Track:
    """The first with at least half as much speech as any, so that a translation does not win."""
    if isinstance(source, Track):
        return source
    with open_media(source) as container:
        tracks = [Track(source, number) for number in range(len(sound_tracks(container)))]
    for blocks in LOOKS if len(tracks) > 1 else ():
        amounts = [_speech_in(track, blocks) for track in tracks]
        if max(amounts) >= ENOUGH_SPEECH or blocks == LOOKS[-1]:
            return next(
                t for t, amount in zip(tracks, amounts, strict=True) if amount >= max(amounts) / 2
            )
    return tracks[0]


def _speech_in(track: Track, blocks: int) -> int:
    try:
        return sum(
            int((odds > 0.5).sum()) for _, odds in detect_voice(islice(read_audio(track), blocks))
        )
    except InputError:
        return 0
