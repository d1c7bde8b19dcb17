"""Turn a recording into timed words. Start at `transcription.transcriber.Transcriber`."""

from transcription.runtime.privacy import switch_off_telemetry

switch_off_telemetry()
