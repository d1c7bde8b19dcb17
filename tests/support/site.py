"""A real `bnsite serve`, in a data folder of its own."""

import os
import re
import signal
import subprocess
import sys
import time

import psutil


class Site:
    def __init__(self, folder, *options, command=(sys.executable, "-m", "bnsite")):
        folder.mkdir(exist_ok=True)
        self.log = folder / "serve.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", "0", *options],
                cwd=folder,
                env=os.environ | {"BNSITE_DATA": str(folder / "data")},
                stdout=log,
                stderr=log,
            )
        self.address = self.wait_for(r"Address: +(\S+)/\n")[1]
        password = re.search(r"Password: +(\S+)", self.log.read_text())
        self.password = password and password[1]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.interrupt()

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
