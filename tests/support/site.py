"""A real `bnsite serve`. In a newsroom, it has two workers, and the three share no data folder."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from urllib.request import Request, urlopen

import psutil

from tests.support.services import Redis, is_newsroom, new_archive

BNSITE = (sys.executable, "-m", "bnsite")
SETTINGS = ("DATABASE_URL", "REDIS_URL", "BNSITE_MEDIA")


def environment(folder, **settings):
    """Never the archive of whoever runs the tests."""
    inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    return inherited | {"BNSITE_DATA": str(folder)} | settings


def bnsite(folder, *arguments, check=True, **settings):
    done = subprocess.run(
        [*BNSITE, *map(str, arguments)],
        env=environment(folder, **settings),
        capture_output=True,
        text=True,
    )
    assert not (check and done.returncode), done.stderr
    return done


class Site:
    def __init__(self, folder, *options, command=BNSITE, alone=False, **settings):
        folder.mkdir(exist_ok=True)
        self.folder, self._command, self._options = folder, command, options
        self.log = folder / "serve.log"
        self.log.write_text("")
        self.settings, self.redis, self.workers = settings, None, []
        if is_newsroom() and not alone:
            self.redis = Redis()
            self.settings |= new_archive() | {"REDIS_URL": self.redis.url}
            self._options += ("--no-worker",)
            self.workers = [self.start_worker(n) for n in range(2)]
        self.start(0)
        password = re.search(r"Password: +(\S+)", self.log.read_text())
        self.password = password and password[1]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.interrupt()
        for worker in self.workers:
            worker.terminate()
            worker.wait(10)
        if self.redis:
            self.redis.kill()

    def start(self, port):
        earlier = self.log.read_text().count("Address:")
        self.process = self._spawn("data", "serve", "--port", str(port), *self._options)
        self.address = self.wait_for(rf"(?s)\A(?:.*?Address: +(\S+)/\n){{{earlier + 1}}}")[1]

    def start_worker(self, number):
        return self._spawn(f"worker-{number}", "worker")

    def run(self, *arguments, **options):
        return bnsite(self.folder / "data", *arguments, **self.settings, **options)

    def token(self, name="robot", role="admin"):
        return self.run("adduser", name, "--role", role, "--token").stdout.split()[-1]

    def get(self, path, token=""):
        return json.load(
            urlopen(Request(self.address + path, headers={"Authorization": f"Bearer {token}"}))
        )

    def wait_for(self, pattern, seconds=240):
        deadline = time.monotonic() + seconds
        while not (match := re.search(pattern, self.log.read_text())):
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.1)
        return match

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(10)

    def log_in(self, page):
        page.goto(self.address)
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").fill(self.password)
        page.get_by_role("button", name="Log in").click()

    def _spawn(self, data, *arguments):
        settings = environment(self.folder / data, **self.settings)
        with self.log.open("a") as log:
            return subprocess.Popen(
                [*self._command, *arguments], cwd=self.folder, env=settings, stdout=log, stderr=log
            )
