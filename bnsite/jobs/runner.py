"""Run one attempt at a job, and record how it ended."""

import logging
from collections.abc import Callable

from django.db import InterfaceError, OperationalError

from bnsite.core.storage import FULL_DISK, is_full_disk
from bnsite.jobs.attempt import Attempt, JobLostError, OutrankedError
from transcription.errors import InputError, TranscriptionError

log = logging.getLogger(__name__)


Task = Callable[[Attempt], None]


def run(attempt: Attempt, task: Task) -> None:
    name = f"Job {attempt.job.pk}"
    try:
        name = str(attempt.job)
        with attempt.beating():
            task(attempt)
        log.info("%s is done.", name)
    except OutrankedError:
        log.info("%s makes way for a more urgent job.", name)
    except JobLostError:
        log.info("%s was withdrawn.", name)
    except TranscriptionError as error:
        message = str(error)
        if isinstance(error, InputError):
            message = f"{message[0].upper()}{message[1:]}."
        attempt.fail(message)
        log.warning("%s failed. %s", name, message)
    except Exception as error:
        if is_full_disk(error):
            attempt.fail(FULL_DISK)
            log.warning("%s failed. %s", name, FULL_DISK)
            return
        if isinstance(error, OperationalError | InterfaceError):
            # No fault of the job's. Its heartbeat stops, and it is taken up again.
            log.warning("%s lost the database: %s", name, error)
            raise
        cause = getattr(error, "strerror", None) or type(error).__name__
        if attempt.fail(f"Something unexpected happened ({cause}); the server's log has more."):
            log.exception("%s failed.", name)
