"""A real `bnsite serve`. In a newsroom, it has two workers, and the three share no data folder."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from urllib.request import urlopen

import httpx
import psutil

from tests.support.services import Redis, is_newsroom, new_archive

BNSITE = (sys.executable, "-m", "bnsite")
SETTINGS = ("DATABASE_URL", "REDIS_URL", "BNSITE_MEDIA")


def environment(folder, **settings):
    """Never the archive of whoever runs the tests."""
    inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    return inherited | {"BNSITE_DATA": str(folder)} | settings


def bnsite(folder, *arguments, check=True, command=BNSITE, **settings):
    done = subprocess.run(
        [*command, *map(str, arguments)],
        env=environment(folder, **settings),
        capture_output=True,
        text=True,
    )
    assert not (check and done.returncode), done.stderr
    return done


def bnsite_after(code):
    """Return a command that runs some Python, and then `bnsite` in the same process."""
    return sys.executable, "-P", "-c", f"{code}\nfrom bnsite.cli import main\nmain()"


class Api:
    """The site's API, as one person uses it. Any refusal fails the test."""

    def __init__(self, site, token):
        self._site, self._token = site, token

    def send(self, method, path, **options):
        answer = httpx.request(
            method,
            f"{self._site.address}/api/v1/{path}",
            headers={"Authorization": f"Bearer {self._token}"},
            timeout=120,
            verify=False,  # Plain HTTP, and loading the certificates takes longer than a request.
            trust_env=False,
            **options,
        )
        assert answer.is_success, f"{method} {path}: {answer.status_code} {answer.text[:500]}"
        return answer

    def get(self, path):
        return self.send("GET", path).json()

    def rows(self, path):
        return self.get(f"{path}{'&' if '?' in path else '?'}page_size=500")["results"]

    def post(self, path, **fields):
        answer = self.send("POST", path, json=fields)
        return answer.json() if answer.content else None

    def upload(self, path, files, **fields):
        return self.send("POST", path, files=files, data=fields).json()

    def drain(self, seconds=600):
        """Wait until the queue is empty, with no wait for edits to pause."""
        deadline, last = time.monotonic() + seconds, None
        while True:
            jobs = self.rows("jobs/")
            unfinished = self.rows("jobs/?state=waiting") + self.rows("jobs/?state=running")
            # Twice running, since a job's followers are queued just after it ends.
            if not unfinished and jobs == last:
                return
            assert time.monotonic() < deadline, unfinished
            for job in unfinished:
                if job["status"] == "Waiting for edits to pause":
                    self.post(f"jobs/{job['id']}/steer/", action="first")
            last = jobs
            time.sleep(1)


class Site:
    def __init__(self, folder, *options, command=BNSITE, alone=False, **settings):
        folder.mkdir(exist_ok=True)
        self.folder, self.command, self._options = folder, command, options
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
        self.stop_workers()
        if self.redis:
            self.redis.kill()

    def start(self, port):
        earlier = self.log.read_text().count("Address:")
        self.process = self._spawn("data", "serve", "--port", str(port), *self._options)
        self.address = self.wait_for(rf"(?s)\A(?:.*?Address: +(\S+)/\n){{{earlier + 1}}}")[1]

    def start_worker(self, number=0):
        # Without Redis, the queue's messages go through the data folder.
        return self._spawn(f"worker-{number}" if self.redis else "data", "worker")

    def stop_workers(self):
        while self.workers:
            (worker := self.workers.pop()).terminate()
            worker.wait(30)

    def run(self, *arguments, **options):
        options |= {"command": self.command, **self.settings}
        return bnsite(self.folder / "data", *arguments, **options)

    def token(self, name="robot", role="admin"):
        return self.run("adduser", name, "--role", role, "--token").stdout.split()[-1]

    def health(self):
        return json.load(urlopen(f"{self.address}/health/"))["status"]

    def wait_for(self, pattern, seconds=600):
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

    def log_in(self, page, address=None):
        page.goto(address or self.address)
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").fill(self.password)
        page.get_by_role("button", name="Log in").click()

    def _spawn(self, data, *arguments):
        settings = environment(self.folder / data, **self.settings)
        with self.log.open("a") as log:
            return subprocess.Popen(
                [*self.command, *arguments], cwd=self.folder, env=settings, stdout=log, stderr=log
            )
