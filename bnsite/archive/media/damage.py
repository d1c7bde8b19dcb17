"""Notice a playable copy that is cut short or lost, and have it made again."""

import logging

from bnsite.archive.models import Recording
from bnsite.jobs import queue
from bnsite.jobs.models import Job

log = logging.getLogger(__name__)


def check_playable_copy(recording: Recording) -> bool:
    """Tell whether it is whole, or there is none. If not, a job makes it again."""
    if not recording.playable_copy or _is_whole(recording):
        return True
    own = {"kind": Job.Kind.TRANSCODE, "recording": recording}
    # A player goes on asking, and a job that has failed waits for an admin.
    if not any(
        jobs.filter(**own).exists() for jobs in (queue.running(), queue.standing_failures())
    ):
        log.warning("The playable copy of %s is damaged, and will be made again.", recording)
        queue.enqueue(Job.Kind.TRANSCODE, recording.collection, recording, Job.Priority.NEW)
    return False


def _is_whole(recording: Recording) -> bool:
    try:
        size = recording.playable_copy.size
    except FileNotFoundError:
        return False
    if size and recording.playable_size is None:
        same = Recording.objects.filter(pk=recording.pk, playable_copy=recording.playable_copy.name)
        same.update(playable_size=size)
        return True
    return size == recording.playable_size
