"""The tests that take minutes: killing things, and generated requests."""

import random
import subprocess
import sys
import time
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.support import media
from tests.support.services import eventually
from tests.support.site import Api, Site
from transcription.audio import RATE

pytestmark = pytest.mark.slow
RECORDINGS, KILLS = 50, 10


@pytest.mark.newsroom
def test_no_recording_is_lost_or_doubled_when_everything_is_killed(tmp_path):
    (tapes := tmp_path / "tapes").mkdir()
    for n in range(RECORDINGS):
        media.write(tapes / f"{n}.wav", media.audio("monday-morning")[n * RATE :][: 15 * RATE])
    draw = random.Random(0)

    with Site(tmp_path / "site", "--no-demo", BNSITE_STALE_SECONDS="9") as site:

        def rows(query):
            with psycopg.connect(site.settings["DATABASE_URL"]) as link:
                return link.execute(query).fetchall()

        api = Api(site, site.token())
        # With a fallback model, a check for a better one would go first and take every kill.
        api.post("collections/", name="Tapes", language="en", model=media.WHISPER)
        site.run("import", tapes, "--collection", "Tapes")
        for kill in range(KILLS):
            victim = site.workers[kill % 2]
            # In the middle of a job, each time.
            busy = f"select 1 from pipeline_job where state = 'running' and worker like '%:{victim.pid}'"
            eventually(lambda busy=busy: rows(busy), 120)
            time.sleep(draw.random())
            victim.kill()
            site.workers[kill % 2] = site.start_worker(kill % 2)
            if kill == 3:
                site.process.kill()
                site.process.wait()
                site.start(urlsplit(site.address).port)
            if kill == 6:
                site.redis.kill()
                assert site.health() == "degraded"
                site.redis.start()
        api.drain()

        assert rows("select kind, state, error from pipeline_job where state <> 'done'") == []
        assert rows("select sum(attempt - 1) from pipeline_job")[0][0] >= KILLS / 2
        assert (
            rows("select count(*) from archive_transcript group by recording_id")
            == [(1,)] * RECORDINGS
        )
        pages = (api.get(f"search/?page={n}")["results"] for n in range(1, 10))
        indexed = sorted(hit["story"]["id"] for page in pages for hit in page)
        assert indexed == [pk for (pk,) in rows("select id from archive_story order by id")]
        assert api.get("search/")["count"] == len(indexed) >= RECORDINGS
        assert site.health() == "ok"


@pytest.mark.newsroom
def test_generated_requests_cause_no_server_error(tmp_path):
    with Site(tmp_path, HF_HUB_OFFLINE="1") as site:
        site.wait_for("Comparison of .* is done")
        token = site.token()
        options = [
            "--checks",
            "not_a_server_error",
            "--max-examples",
            "15",
            "--seed",
            "1",
            "--no-color",
        ]
        options += ["-H", f"Authorization: Bearer {token}", "--phases", "coverage,fuzzing"]
        # Changing things first, and removing them after. Never the user or token that is asking.
        for chosen in (["--exclude-method", "DELETE"], ["--include-method", "DELETE"]):
            harmful = "users_partial_update", "users_password_create", "tokens_destroy"
            spared = [part for name in harmful for part in ("--exclude-operation-id", name)]
            command = [
                sys.executable,
                "-m",
                "schemathesis.cli",
                "run",
                f"{site.address}/api/v1/schema/",
            ]
            done = subprocess.run(
                [*command, *options, *chosen, *spared], cwd=tmp_path, capture_output=True, text=True
            )

            assert done.returncode == 0, done.stdout[-6000:] + site.log.read_text()[-6000:]
        assert Api(site, token).get("users/me/")["role"] == "admin"
