import signal
import socket
import tempfile
from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError

from bnsite.accounts.roles import Role
from bnsite.accounts.users import add_user
from bnsite.demo.loading import is_on_offer, load_demo
from bnsite.management.base import SiteCommand
from bnsite.upkeep.supervisor import supervising


class Command(SiteCommand):
    help = "Set up the data folder, then run the site and a worker until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine alone")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--no-demo", action="store_true", help="leave an empty archive empty")
        parser.add_argument(
            "--no-worker", action="store_true", help="leave the jobs to `bnsite worker`"
        )

    def handle(self, *, host: str, port: int, no_demo: bool, **options: Any) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, port), family=family)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen there: {error}. Try another --port.") from error
        # Uploads are spooled here, and the system's folder may be small.
        tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)
        if User.objects.exists():
            login = "as before (`bnsite changepassword admin` sets a new password)"
        else:
            login = f"admin\n  Password:  {add_user('admin', Role.ADMIN)[1]}"
        if not no_demo and is_on_offer():
            load_demo()

        config = uvicorn.Config(
            "bnsite.asgi:application", lifespan="off", log_config=None, timeout_graceful_shutdown=1
        )
        config.load()
        server = uvicorn.Server(config)
        # Uvicorn listens for these only while it runs, and raises them again once it has stopped.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, server.handle_exit)
        with supervising(not options["no_worker"]):
            address = f"[{host}]" if ":" in host else host
            self.stdout.write(
                f"\nbnsite is running. Ctrl-C stops it.\n\n"
                f"  Address:   http://{address}:{listener.getsockname()[1]}/\n"
                f"  Log in:    {login}\n"
                f"  Data:      {settings.DATA}\n\n"
            )
            self.stdout.flush()
            server.run([listener])
