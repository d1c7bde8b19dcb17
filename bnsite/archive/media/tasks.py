"""The job that makes a video playable in browsers."""

from bnsite.archive.media.playback import copy_with_pictures
from bnsite.jobs.attempt import Attempt
from transcription.words import Seconds


def transcode_video(attempt: Attempt) -> None:
    recording = attempt.job.recording
    assert recording

    def report(done: Seconds) -> None:
        attempt.report("Copying the pictures", done / (recording.duration or 1), recording.duration)
        attempt.make_way()

    copy_with_pictures(recording, report)
    attempt.finish()
