"""Delete what has been kept long enough."""

import shutil
import time
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from bnsite.language_models.store import sweep_scratch
from bnsite.pipeline.bin import purge_expired
from bnsite.pipeline.models import Job, Upload, Worker
from bnsite.pipeline.queue import standing_failures

ABANDONED = timedelta(days=7)
JOBS_KEPT = timedelta(days=30)


def tidy_archive() -> None:
    now = timezone.now()
    purge_expired()
    Upload.objects.filter(state=Upload.State.RECEIVING, changed__lt=now - ABANDONED).delete()
    Worker.objects.filter(seen__lt=now - ABANDONED).delete()
    # A failure that a deleted job had made good would stand again.
    old = Job.objects.filter(changed__lt=now - JOBS_KEPT)
    old.filter(state=Job.State.FAILED).exclude(pk__in=standing_failures()).delete()
    old.filter(state=Job.State.DONE).delete()
    call_command("clearsessions")


def tidy_host() -> None:
    """What a killed process left in this machine's data folder."""
    sweep_scratch()
    for path in Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir():
        if time.time() - path.stat().st_mtime > ABANDONED.total_seconds():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
