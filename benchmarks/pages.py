"""Every page, API route and command on a generated archive: its time, and its number of queries."""

import os
import re
import sys

import httpx
import numpy as np

from benchmarks import archive
from benchmarks.common import options, run
from tests.support.site import Site

STORIES, EACH = int(os.environ.get("STORIES", 300_000)), 20
ASKED = "q={}&query=election&start=60&end=90&t=100&format={}"


def addresses():
    """Each route that answers a GET, with the first collection and each of two recordings."""
    from bnsite.archive.models import Recording
    from tests.support.routes import routes

    long, short = Recording.objects.order_by("-pk")[:2]
    for route, name in routes():
        own = (
            {"six hours": long.pk, "ten minutes": short.pk} if "/recordings/<" in route else {"": 1}
        )
        for label, pk in own.items():
            address = re.sub(
                r"<\w+:(\w+)>", lambda m, pk=pk: {"kind": "recordings"}.get(m[1], str(pk)), route
            )
            # An export of every story with a common word is refused.
            typed = "glastonbury+festival" if "csv" in name else "government"
            asked = ASKED.format(typed, "mp3" if "clip" in name else "srt")
            yield f"{route} {label}".strip(), f"{address}?{asked}"


def count_queries(client, address):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    with CaptureQueriesContext(connection) as queries:
        client.get(address)
    return len(queries)


def pages(folder):
    from django.test import Client

    cookie = archive.cookie_of("admin", is_staff=True)
    inside = Client(headers={"Cookie": cookie, "Host": "localhost"}, raise_request_exception=False)
    inside.cookies.load(cookie)
    with Site(folder, "--no-demo") as site:
        client = httpx.Client(base_url=site.address, headers={"Cookie": cookie}, timeout=60)
        client.get("/?q=lighthouse")
        for name, address in list(addresses()):
            if (first := client.get(address)).status_code == 200:
                count = EACH if first.elapsed.total_seconds() < 1 else 2
                times = [1000 * client.get(address).elapsed.total_seconds() for _ in range(count)]
                print(
                    f"{np.percentile(times, 95):5.0f} ms "
                    f"{count_queries(inside, address):3} queries  {name}",
                    flush=True,
                )


def commands(folder):
    for arguments in (["--help"], ["search", "government"]):
        done = min(
            (run(sys.executable, "-m", "bnsite", *arguments) for _ in range(3)),
            key=lambda r: r.seconds,
        )
        print(f"bnsite {' '.join(arguments)}: {done.seconds:.2f} s")
    for name in ("bnsite.sqlite3", "index"):
        print(name, run("du", "-sm", folder / "data" / name).output.split()[0], "MB")


PARTS = {"pages": pages, "commands": commands}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    prepared = archive.prepared(chosen.data, STORIES)
    for part in chosen.only:
        PARTS[part](prepared)
