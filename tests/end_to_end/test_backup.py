import json

import pytest

from tests.support.media import MATERIAL
from tests.support.services import free_ports, is_newsroom, new_archive
from tests.support.site import bnsite

pytestmark = pytest.mark.slow
QUERIES = ["ferry", "okonsky OR puffins", "oconsky", "boats", '"radio velmora"', "the"]


def results(folder, tmp_path, **settings):
    (tmp_path / "q.jsonl").write_text("\n".join(json.dumps({"id": q, "text": q}) for q in QUERIES))
    return bnsite(
        folder, "search", "--queries", tmp_path / "q.jsonl", "--format", "json", **settings
    ).stdout


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    """On SQLite, whatever the tests run on."""
    folder = tmp_path_factory.mktemp("backup")
    (folder / "a.jsonl").write_text(
        '{"id": 1, "text": "The ferry to the islands is late.", "date": "2024-03-04T18:00Z"}'
    )
    bnsite(
        folder / "data",
        "import",
        MATERIAL / "monday-morning.opus",
        "--collection",
        "News",
        "--language",
        "en",
    )
    bnsite(folder / "data", "backup", folder / "copy")
    bnsite(
        folder / "data",
        "import",
        MATERIAL / "tuesday-evening.opus",
        folder / "a.jsonl",
        "--collection",
        "News",
        "--wait",
    )
    bnsite(folder / "data", "backup", folder / "copy")
    return folder


@pytest.fixture(scope="module")
def restored(backed_up, tmp_path_factory):
    """The data folder and the settings of an archive that was filled from the backup."""
    folder, settings = tmp_path_factory.mktemp("restored"), new_archive() if is_newsroom() else {}
    bnsite(folder, "restore", backed_up / "copy", **settings)
    return folder, settings


def test_a_backup_restores_to_identical_search_results(backed_up, restored, tmp_path):
    folder, settings = restored

    before = results(backed_up / "data", tmp_path)

    assert "Close in meaning" in before
    assert results(folder, tmp_path, **settings) == before


def test_the_restored_originals_match_their_checksums(restored):
    folder, settings = restored

    assert "2 match their checksums" in bnsite(folder, "doctor", "--checksums", **settings).stdout


def test_a_restored_archive_takes_more(restored, tmp_path):
    folder, settings = restored
    (tmp_path / "b.jsonl").write_text('{"id": 2, "text": "Snow is expected."}')

    done = bnsite(folder, "import", tmp_path / "b.jsonl", "--collection", "News", **settings)

    assert "1 added" in done.stdout


def test_a_backup_is_not_restored_over_an_archive(backed_up, restored):
    folder, settings = restored

    refusal = bnsite(folder, "restore", backed_up / "copy", check=False, **settings)

    assert "not empty" in refusal.stderr


def test_a_damaged_backup_is_refused_and_the_next_backup_mends_it(backed_up, tmp_path):
    original = next((backed_up / "copy").rglob("*.opus"))
    original.write_bytes(original.read_bytes()[::-1])

    refusal = bnsite(tmp_path / "new", "restore", backed_up / "copy", check=False)

    assert original.name in refusal.stderr
    assert not (tmp_path / "new/media").exists()
    bnsite(backed_up / "data", "backup", backed_up / "copy")
    assert (
        "match their checksums"
        in bnsite(tmp_path / "new", "restore", "--check", backed_up / "copy").stdout
    )


def test_a_running_site_is_backed_up_with_its_reports_and_edits(site, api, compared, tmp_path):
    # A job that ends after the backup would change the live index alone.
    api.drain()
    api.get("search/?q=ferry")

    site.run("backup", tmp_path / "copy")
    bnsite(tmp_path / "new", "restore", tmp_path / "copy")

    assert results(tmp_path / "new", tmp_path) == results(
        site.folder / "data", tmp_path, **site.settings
    )


def test_the_doctor_names_what_is_wrong_and_how_to_mend_it(tmp_path):
    report = bnsite(
        tmp_path, "doctor", check=False, REDIS_URL=f"redis://127.0.0.1:{free_ports(1)[0]}"
    )

    (line,) = (line for line in report.stdout.splitlines() if line.startswith("FAIL"))
    assert report.returncode == 1
    assert line.endswith("Check REDIS_URL, and that Redis is running.")


def test_the_deployment_checks_are_clean(tmp_path):
    newsroom = new_archive() if is_newsroom() else {}

    done = bnsite(tmp_path, "check", "--deploy", BNSITE_URL="https://news.example.org", **newsroom)

    assert "no issues" in done.stdout
