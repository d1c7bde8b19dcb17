"""After "Delete now", whenever a process is killed, a recording's words and sound are nowhere."""

import json
import shutil
import signal
from pathlib import Path

import pytest

from tests.support.services import eventually, is_newsroom, new_archive, on_sqlite_only
from tests.support.site import Api, Site, bnsite

pytestmark = pytest.mark.slow


def take(step, folder, check=True, **settings):
    code = f"from tests.support import purging; purging.{step}()"
    settings |= {"PYTHONPATH": str(Path(__file__).parents[2])}
    return bnsite(folder / "data", "shell", "-v0", "-c", code, check=check, **settings)


def traces(folder, **settings):
    return json.loads(take("print_traces", folder, **settings).stdout)


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder, settings = tmp_path_factory.mktemp("filled"), new_archive() if is_newsroom() else {}
    killed = take("be_killed_while_transcribing", folder, check=False, **settings)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    take("fill", folder, **settings)
    return folder, settings


@pytest.fixture
def archive(filled, tmp_path):
    folder, settings = filled
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    return settings


def test_the_search_for_traces_finds_every_kind(archive, tmp_path):
    found = " ".join(traces(tmp_path, **archive))

    for place in (
        *("archive.Transcript", "archive.Peaks", "archive.Repeat", "archive.Speaker"),
        *("evaluation.Alignment", "evaluation.Comparison", "evaluation.Draft", "desk.Bookmark"),
        *("ingest.Expected", "ingest.Sheet", "ingest.Upload", "pipeline.Checkpoint"),
        *("keptpass/", "recording/", "slice/", "trainedmodel/", "unpacked-models/", "tmp/"),
    ):
        assert place in found


@on_sqlite_only
def test_nothing_is_left_after_a_kill_at_any_step(archive, tmp_path):
    printed = take("kill_at_each_step", tmp_path).stdout

    outcomes = [json.loads(line) for line in printed.splitlines()]
    assert [outcome["traces"] for outcome in outcomes] == [[]] * len(outcomes)
    assert outcomes[0]["was_kept"]
    assert sum(not outcome["was_kept"] for outcome in outcomes) > 10


def test_a_site_that_is_killed_finishes_when_it_starts_again(archive, tmp_path):
    with Site(tmp_path, "--no-demo", alone=True, **archive) as site:
        api = Api(site, site.token())
        site.run("reindex")
        (binned,) = api.rows("bin/recordings/")

        api.send("DELETE", f"bin/recordings/{binned['id']}/")
        site.process.kill()
        site.process.wait()
        site.start(0)

        eventually(lambda: "nothing is left to wipe" in site.run("doctor").stdout)
        api.drain()
        assert traces(tmp_path, **archive) == []
        assert [one["title"] for one in api.rows("recordings/")] == ["Other"]
        assert "Traceback" not in site.log.read_text()
