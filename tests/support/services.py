"""A newsroom's servers, on free ports of this machine: PostgreSQL, Redis, and SeaweedFS for S3.

`python -m tests.support.services COMMAND...` runs a command with them, and says so in its
environment, so that every site in the tests becomes a newsroom.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import boto3
import psycopg
import pytest
import redis

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
KEYS = {
    "AWS_ACCESS_KEY_ID": "tests",
    "AWS_SECRET_ACCESS_KEY": "tests",
    "AWS_DEFAULT_REGION": "us-east-1",
}
BUCKET = "news"


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [one.getsockname()[1] for one in sockets]


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while True:
        try:
            if result := check():
                return result
        except Exception:
            if time.monotonic() > deadline:
                raise
        assert time.monotonic() <= deadline
        time.sleep(0.1)


@contextmanager
def running(*command, **options):
    process = subprocess.Popen(list(map(str, command)), **QUIET, **options)
    try:
        yield process
    finally:
        process.send_signal(signal.SIGQUIT)
        process.wait()


class Redis:
    def __init__(self):
        (self.port,) = free_ports(1)
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(command, **QUIET)
        eventually(redis.Redis.from_url(self.url).ping)

    def kill(self):
        self._process.kill()
        self._process.wait()


def postgres_program(name):
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return Path(initdb).resolve().with_name(name)


@contextmanager
def postgres(*settings):
    (port,) = free_ports(1)
    with tempfile.TemporaryDirectory() as folder:
        # It refuses to run as root.
        options = {"cwd": folder} | ({"user": "postgres"} if os.geteuid() == 0 else {})
        if "user" in options:
            shutil.chown(folder, "postgres")
        setup = [
            postgres_program("initdb"),
            "-D",
            "data",
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "-N",
        ]
        subprocess.run(setup, check=True, **QUIET, **options)
        with running(
            postgres_program("postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            port,
            "-k",
            folder,
            "-F",
            *(f"--{one}" for one in settings),
            **options,
        ):
            url = f"postgres://postgres@127.0.0.1:{port}/postgres"
            eventually(lambda: psycopg.connect(url).close() or True)
            yield url


@contextmanager
def s3():
    parts = [
        f"{part}.port{kind}"
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    ]
    ports = dict(zip(parts, free_ports(len(parts)), strict=True))
    identity = {
        "name": "tests",
        "credentials": [{"accessKey": "tests", "secretKey": "tests"}],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = [
            "-ip=127.0.0.1",
            f"-dir={folder}",
            "-s3",
            "-s3.config=s3.json",
            "-s3.port.iceberg=0",
            "-master.telemetry=false",
        ]
        options += [
            "-master.volumeSizeLimitMB=200",
            "-volume.max=40",
            *(f"-{name}={port}" for name, port in ports.items()),
        ]
        with running("weed", "server", *options, cwd=folder):
            url = f"http://127.0.0.1:{ports['s3.port']}"
            client = boto3.client(
                "s3",
                "us-east-1",
                endpoint_url=url,
                aws_access_key_id="tests",
                aws_secret_access_key="tests",
            )
            eventually(lambda: client.create_bucket(Bucket=BUCKET))
            eventually(lambda: client.put_object(Bucket=BUCKET, Key="ready", Body=b"yes"))
            yield url


def is_newsroom():
    return "TEST_POSTGRES" in os.environ


def new_archive():
    """The settings of an empty database and an empty part of the bucket."""
    name, server = f"site_{uuid.uuid4().hex}", os.environ["TEST_POSTGRES"]
    with psycopg.connect(server, autocommit=True) as link:
        link.execute(f"CREATE DATABASE {name}")
    return {
        "DATABASE_URL": f"{server.rpartition('/')[0]}/{name}",
        "BNSITE_MEDIA": f"s3://{BUCKET}/{name}",
        "BNSITE_SECRET_KEY": name * 2,
    }


if __name__ == "__main__":
    with postgres() as database, s3() as endpoint, ExitStack() as stack:
        stack.callback((broker := Redis()).kill)
        added = KEYS | {
            "TEST_POSTGRES": database,
            "TEST_REDIS": broker.url,
            "AWS_ENDPOINT_URL": endpoint,
        }
        status = subprocess.run(sys.argv[1:], env=os.environ | added).returncode
    sys.exit(status)


# For a long test that the kind of database makes no difference to.
on_sqlite_only = pytest.mark.skipif(is_newsroom(), reason="it runs on SQLite")
