import os
import signal
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from bnsite.core.periodic import run_periodically
from bnsite.jobs import queue
from bnsite.jobs.broker import app
from bnsite.jobs.models import Worker
from bnsite.management.base import SiteCommand
from bnsite.upkeep.wiping import WIPE_SECONDS, HostWiper


class Command(SiteCommand):
    help = "Run a worker. `bnsite serve` starts one; a newsroom adds more, on any machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--until-stdin-closes", action="store_true", help=SUPPRESS)

    def handle(self, *, until_stdin_closes: bool, **options: Any) -> None:
        os.environ["C_FORCE_ROOT"] = "1"
        if until_stdin_closes:
            threading.Thread(target=_exit_with_parent, daemon=True).start()
        # A container comes back with the same host name and process id.
        queue.recover(queue.running().filter(worker=queue.worker_name()))
        worker_ready.connect(_begin)
        # One job at a time in this process: a forked child could not use CUDA.
        quiet = [
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
            "--loglevel=CRITICAL",
        ]
        app.worker_main(["--quiet", "worker", "--pool=solo", *quiet])
        # A signal never leads here. Whatever restarts workers has to see a failure.
        raise CommandError("The worker stopped by itself. The lines above say why.")


def _begin(**event: Any) -> None:
    # In place of Celery's handlers, which would wait until the whole queue is done.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: threading.Thread(target=_leave).start())
    never = threading.Event()
    run_periodically(_be_seen, min(settings.STALE_SECONDS / 6, 5), never, at_once=True)
    run_periodically(HostWiper(), WIPE_SECONDS, never, at_once=True)


def _be_seen() -> None:
    Worker.objects.update_or_create(name=queue.worker_name(), defaults={"seen": timezone.now()})
    queue.sweep()


def _leave() -> None:
    try:
        queue.release(queue.running().filter(worker=queue.worker_name()))
        Worker.objects.filter(name=queue.worker_name()).delete()
    finally:
        os._exit(0)


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    _leave()
