import os
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import BaseCommand


class Command(BaseCommand):
    help = "Run a Celery worker. `bnsite serve` starts one by itself."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--until-stdin-closes", action="store_true", help=SUPPRESS)

    def handle(self, *, until_stdin_closes: bool, **options: Any) -> None:
        from bnsite.pipeline.worker import app

        if until_stdin_closes:
            threading.Thread(target=_exit_with_parent, daemon=True).start()
        # One job at a time in this process: a forked child could not use CUDA.
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=ERROR"]
        app.worker_main(["--quiet", "worker", "--pool=solo", *quiet])


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
