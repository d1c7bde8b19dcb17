import os
import shutil
from datetime import date, time

import pytest
from django.core.management import CommandError, call_command

from bnsite.archive.models import Collection, Recording
from bnsite.ingest.details import MetadataRules, describe, from_name
from bnsite.ingest.folders import watch
from bnsite.ingest.models import Sheet, Slice, Upload
from bnsite.jobs.models import Job
from tests.support import media
from tests.support.jobs import drain
from tests.support.uploads import zipped
from transcription.audio import containers


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


@pytest.fixture
def take(collection, capsys):
    def run(*arguments, into=collection.name):
        call_command("import", *map(str, arguments), "--collection", into)
        return capsys.readouterr().out

    return run


def stored_files(settings):
    return [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("name", "pattern", "expected"),
    [
        ("news_2024-03-04.mp3", "", "4 March 2024"),
        ("20240304T183000Z.ts", "", "4 March 2024, 18:30 UTC"),
        ("AK 2024.03.04 21.05.mxf", "", "4 March 2024, 21:05 (zone unknown)"),
        ("2024/03/04/evening.mp3", "", "4 March 2024"),
        ("Late news 4 March 2024.mp3", "", "4 March 2024"),
        ("31.03.2024.mp3", "", "31 March 2024"),
        ("03-04-2024.mp3", "", "“03-04-2024” reads two ways"),
        ("2024-03-04_0017.mp3", "", "4 March 2024"),
        ("tape 240304 part 2024.mp3", "", "date unknown"),
        ("2024-03-04 to 2024-03-09.mp3", "", "date unknown"),
        (
            "ETV_Late news_20240304_2105.mp3",
            "{channel}_{programme}_{date}_{time}",
            "4 March 2024, 21:05 (zone unknown), ETV, Late news",
        ),
        ("tapes/BBC/x_2024_03_04.wav", "{channel}/*_{date}", "4 March 2024, BBC"),
    ],
)
def test_what_a_name_says(name, pattern, expected):
    assert describe(from_name(name, MetadataRules(pattern))) == expected


def test_a_folder_is_copied_in_untouched_once_and_its_bad_files_are_listed(take, folder, admin):
    names = ["2024-03-04 #1 'a' \"b\".wav", "2024/新闻.wav", os.fsdecode(b"caf\xe9.wav")]
    for n, name in enumerate(names):
        media.tone(folder / name, n)
    (folder / "notes.mp3").write_text("Not sound. " * 50)
    (folder / ".DS_Store").write_text("x")
    (folder / "link.wav").symlink_to(media.tone(folder.parent / "outside.wav", 9))

    for _ in range(2):
        with pytest.raises(CommandError):
            take(folder)

    first = Recording.objects.get(date=date(2024, 3, 4))
    assert Recording.objects.count() == Job.objects.count() == 3
    assert first.original.read() == (folder / names[0]).read_bytes()
    assert len(first.checksum) == 64
    assert first.title == names[0][:-4]
    assert admin.get("/jobs/").text.count("notes.mp3, for Evening news, was not taken") == 1


def test_the_same_bytes_are_another_airing_on_another_date_or_in_another_collection(
    take, folder, admin
):
    first = media.tone(folder / "2024-03-04.wav")
    take(first)
    admin.patch(
        f"/api/v1/recordings/{Recording.objects.get().pk}/",
        {"date": "2024-03-01"},
        "application/json",
    )

    assert "1 duplicate" in take(first)
    assert "1 duplicate" in take(shutil.copy(first, folder / "copy.wav"))
    assert "1 added" in take(shutil.copy(first, folder / "2024-03-05.wav"))
    assert "1 added" in take(first, into="Other")
    assert Collection.objects.get(name="Other").audience == "admins"


def test_tags_count_but_the_time_that_a_file_was_made_does_not(take, folder):
    media.tone(
        folder / "a.m4a", codec="aac", tags={"date": "2019-05-06", "network": "ERR", "show": "AK"}
    )
    media.tone(
        folder / "b.m4a",
        1,
        codec="aac",
        tags={"creation_time": "2024-01-01T10:00:00Z", "date": "2019"},
    )

    take(folder)

    assert list(
        Recording.objects.order_by("title").values_list("date", "channel", "programme")
    ) == [(date(2019, 5, 6), "ERR", "AK"), (None, "", "")]


def test_a_date_that_reads_two_ways_is_asked_about_once(take, folder, admin, collection):
    take(media.tone(folder / "03-04-2024 1830.wav"))
    assert Recording.objects.get().date is None
    assert "can be read two ways" in admin.get("/jobs/").text

    admin.post(f"/collections/{collection.pk}/date-order/", {"dates": "day-first"})
    take(media.tone(folder / "05-04-2024.wav", 1), folder / "03-04-2024 1830.wav")

    assert list(Recording.objects.order_by("pk").values_list("date", "time")) == [
        (date(2024, 4, 3), time(18, 30)),
        (date(2024, 4, 5), None),
    ]
    assert "two ways" not in admin.get("/jobs/").text


def test_a_dry_run_shows_the_details_and_changes_nothing(take, folder):
    shown = take(
        media.tone(folder / "2024-03-04_1800.wav"),
        "--dry-run",
        "--zone",
        "europe/tallinn",
        "--channel",
        "ETV",
        into="New",
    )

    assert shown == "2024-03-04_1800.wav: 4 March 2024, 18:00 Europe/Tallinn, ETV\n"
    assert not Collection.objects.filter(name="New").exists()


def test_a_zips_paths_are_only_names_and_a_sheet_in_it_waits(take, folder, tmp_path):
    sound = media.tone(tmp_path / "a.wav").read_bytes()
    members = {
        "../../escape.wav": sound,
        "__MACOSX/._a": "x",
        "list.csv": "File,Date\nescape.wav,2024-03-04",
    }
    (folder / "all.zip").write_bytes(zipped(members))

    take(folder / "all.zip")

    assert Recording.objects.get().title == "escape"
    assert Sheet.objects.get().name == "list.csv"
    assert not list(tmp_path.parent.rglob("escape.wav"))


def test_what_is_past_a_limit_is_refused_with_the_limit(take, folder, settings, monkeypatch):
    monkeypatch.setattr(containers, "LONGEST", 0.5)
    settings.LARGEST_UPLOAD = 10**6
    media.tone(folder / "long.wav")
    (folder / "large.wav").write_bytes(bytes(10**6 + 1))
    (folder / "bomb.zip").write_bytes(zipped({f"{n}.wav": bytes(10**6) for n in range(201)}))

    with pytest.raises(CommandError):
        take(folder)

    refusals = dict(Upload.objects.values_list("name", "message"))
    assert {name: "which is the limit" in why for name, why in refusals.items()} == dict.fromkeys(
        ["in/long.wav", "in/large.wav", "in/bomb.zip"], True
    )
    assert not stored_files(settings)


def test_a_watched_file_is_taken_only_when_it_has_stopped_growing(folder, collection, monkeypatch):
    pauses = []

    def grow(seconds):
        pauses.append(seconds)
        if len(pauses) < 4:
            (folder / "a.wav").write_bytes(bytes(len(pauses)))

    monkeypatch.setattr("time.sleep", grow)

    (incoming,) = next(watch(collection, [folder], settle=0))

    assert incoming.path.stat().st_size == 3
    assert len(pauses) == 4


def test_an_upload_resumes_from_what_was_received(admin, collection, folder):
    content = media.tone(folder / "a.wav").read_bytes()
    about = {
        "collection": collection.pk,
        "name": "x/2024-03-04.wav",
        "size": len(content),
        "stamp": "7",
    }

    def send(offset, end):
        upload = admin.post("/api/v1/uploads/", about).json()
        answer = admin.put(
            f"/api/v1/uploads/{upload['id']}/slice/?offset={offset}", content[offset:end]
        )
        return answer.status_code, answer.json()["received"]

    assert send(0, 100) == (200, 100)
    assert send(0, 100) == (409, 100)
    assert send(200, 300) == (409, 100)
    assert send(100, None) == (200, len(content))
    drain(Job.Kind.UNPACK)

    assert Upload.objects.get().recording.original.read() == content
    assert not Slice.objects.exists()


def test_an_upload_past_the_limit_is_refused_before_it_begins(admin, collection):
    about = {"collection": collection.pk, "name": "a.wav", "size": 10**12}

    assert "the limit" in admin.post("/api/v1/uploads/", about).json()["detail"]


def test_a_full_disk_refuses_cleanly_and_loses_nothing(take, admin, collection, folder, settings):
    take(media.tone(folder / "a.wav", codec="pcm_alaw"))
    settings.DISK_RESERVE = 10**18

    with pytest.raises(CommandError, match="disk is full"):
        take(media.tone(folder / "b.wav", 1))
    assert (
        admin.post(
            "/api/v1/uploads/", {"collection": collection.pk, "name": "a", "size": 9}
        ).status_code
        == 507
    )
    drain()

    assert "disk is full" in Job.objects.get().error
    assert Recording.objects.count() == 1
    assert len(stored_files(settings)) == 1
    assert admin.get("/health/").json()["disk"] is False
