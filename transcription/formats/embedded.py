"""Captions that are a track of the media itself. Those that are pictures are not read."""

import av

from transcription.audio.containers import Source, open_media, origin_of
from transcription.formats.rolling import captions_as_script
from transcription.formats.scripts import Script, Utterance
from transcription.languages.names import language_code

TEXT_CODECS = {"subrip", "srt", "mov_text", "webvtt", "ass", "ssa", "text"}


def embedded_captions(source: Source, language: str | None) -> Script | None:
    """Read the first caption track that is not marked as another language, if there is one."""
    with open_media(source) as container:
        tracks = (
            track
            for track in container.streams.subtitles
            if track.codec_context
            and track.codec_context.name in TEXT_CODECS
            and (not language or language_code(track.language or "") in (None, language))
            # A forced track has only the odd foreign line.
            and not track.disposition & av.stream.Disposition.forced
        )
        if not (track := next(tracks, None)):
            return None
        cues, origin = [], origin_of(container)
        try:
            for packet in container.demux(track):
                if packet.pts is not None and packet.time_base:
                    start = max(float(packet.pts * packet.time_base) - origin, 0)
                    end = start + float((packet.duration or 0) * packet.time_base)
                    texts = (part.dialogue.decode(errors="replace") for part in packet.decode())  # type: ignore[union-attr]
                    cues.append(Utterance(["\n".join(texts).replace("\0", "")], start, end))
        except av.FFmpegError:
            return (
                None  # Half of a track would hide the rest of the speech. Recognition has it all.
            )
    return script if (script := captions_as_script(cues, "srt")).utterances else None
