"""The job that makes a playable copy: of a video, or in the place of a damaged one."""

from bnsite.archive.media.playback import make_playable_copy
from bnsite.jobs.attempt import Attempt
from transcription.words import Seconds


def transcode(attempt: Attempt) -> None:
    recording = attempt.job.recording
    assert recording

    def report(done: Seconds) -> None:
        attempt.report("Copying", done / (recording.duration or 1), recording.duration)
        attempt.make_way()

    make_playable_copy(recording, report)
    attempt.finish()
