from datetime import date, datetime, time

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from bnsite.archive.models import Collection, Recording
from bnsite.jobs.models import Job
from tests.support import media
from tests.support.searching import search

WANTED = [
    ("a", date(2024, 4, 3), time(18, 30), "Europe/Tallinn", "ETV, two"),
    ("b", date(2024, 4, 30), None, "", ""),
]


def airings():
    return list(
        Recording.objects.order_by("title", "date").values_list(
            "title", "date", "time", "zone", "channel"
        )
    )


@pytest.fixture
def preview(admin, collection):
    def upload(content, name="list.csv"):
        file = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
        return admin.post(f"/collections/{collection.pk}/metadata/", {"file": file}, follow=True)

    return upload


@pytest.fixture
def apply(admin, preview):
    def run(content, name="list.csv", asked=""):
        return admin.post(preview(content, name).request["PATH_INFO"] + asked, follow=True)

    return run


@pytest.fixture
def recordings(transcribed):
    return [transcribed("Storm.", title=name, filename=f"tapes/{name}.mp3") for name in "ab"]


@pytest.mark.parametrize(
    "text",
    [
        'File,Date,Time,Zone,Channel\na.mp3,2024-04-03,18:30,Europe/Tallinn,"ETV, two"\nb.mp3,2024-04-30,,,\n',
        "\ufeffsep=;\r\nTapes, 2024\r\n\r\nSTATION;File name;Air Date;Start time;Time zone\r\nETV, two;A.MP3;03.04.2024;18.30;europe/tallinn\r\n;;;;\r\nn/a;b;30.04.2024\r\n",
        "path\tbroadcast date\tchannel\ttz\nD:\\old\\tapes\\a.mp3\t3 April 2024 6:30 PM\tETV, two\tEurope/Tallinn\ntapes/b.mp3\tApr 30, 2024\t\t\n",
    ],
)
def test_a_sheet_gives_the_same_however_it_was_saved(recordings, apply, text):
    apply(text)

    assert airings() == WANTED
    assert search("storm", channel="ETV, two", since=date(2024, 4, 1)).total == 1


def test_a_workbooks_own_dates_are_read_from_every_sheet(recordings, apply, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Catalogue"],
        [],
        ["File", "Date", "Time", "Zone", "Channel"],
        ["a.mp3", datetime(2024, 4, 3), time(18, 30), "Europe/Tallinn", "ETV, two"],
    ):
        book.active.append(row)
    later = book.create_sheet()
    later.append(["Date", "File"])
    later.append([date(2024, 4, 30), "b.mp3"])
    book.save(tmp_path / "a.xlsx")

    apply((tmp_path / "a.xlsx").read_bytes(), "a.xlsx")

    assert airings() == WANTED


def test_a_channel_that_is_typed_in_two_ways_is_one(recordings, apply):
    apply("File,Channel\na.mp3,ETV\nb.mp3,etv\n")

    assert Recording.objects.filter(channel="ETV").count() == 2


def test_a_merged_cell_holds_for_each_of_its_rows(recordings, apply, tmp_path):
    book = openpyxl.Workbook()
    for row in ([], [None, "File", "Channel"], [None, "a.mp3", "ETV"], [None, "b.mp3"]):
        book.active.append(row)
    book.active.merge_cells("C3:C4")
    book.save(tmp_path / "a.xlsx")

    apply((tmp_path / "a.xlsx").read_bytes(), "a.xlsx")

    assert Recording.objects.filter(channel="ETV").count() == 2


def test_the_preview_changes_nothing_and_an_ambiguous_date_must_be_settled(
    recordings, preview, apply
):
    text = "File,Date\na.mp3,03/04/2024\nb.mp3,soon\nc.mp3,2024-01-01\n"

    page = preview(text).text
    apply(text)
    assert "may be 3 April 2024 or 4 March 2024" in page
    assert "“soon” is not a whole date" in page
    assert not Recording.objects.exclude(date=None).exists()

    apply(text, asked="?dates=month-first")
    assert [row[1] for row in airings()] == [date(2024, 3, 4), None]


def test_a_sheet_serves_files_that_come_later_and_tells_airings_apart(apply, collection, tmp_path):
    for name in ("early.wav", "rerun.wav"):
        call_command("import", str(media.tone(tmp_path / name)), "--collection", collection.name)
    text = "File,Date\nearly.wav,2024-01-01\nrerun.wav,2024-01-02\nlate.wav,2024-02-01\nlate.wav,2024-02-02\n"

    apply(text)
    call_command(
        "import", str(media.tone(tmp_path / "late.wav", 1)), "--collection", collection.name
    )
    apply(text)

    assert [(title, str(day)) for title, day, *_ in airings()] == [
        ("early", "2024-01-01"),
        ("late", "2024-02-01"),
        ("late", "2024-02-02"),
        ("rerun", "2024-01-02"),
    ]
    assert Job.objects.filter(kind="transcribe").count() == 4


def test_the_command_imports_nothing_past_a_sheet_that_it_cannot_read(db, tmp_path):
    (tmp_path / "a.csv").write_text("File,Date\na.wav,03/04/2024\n")
    arguments = [
        "import",
        str(media.tone(tmp_path / "a.wav")),
        str(tmp_path / "a.csv"),
        "--collection",
        "New",
    ]

    with pytest.raises(CommandError, match=r"Line 2 .* --dates"):
        call_command(*arguments)
    assert not Collection.objects.exists()

    call_command(*arguments, "--dates", "day-first")
    assert Recording.objects.get().date == date(2024, 4, 3)


def test_names_are_read_by_a_pattern_after_a_preview(admin, collection, transcribed):
    transcribed("Storm.", filename="ETV_2024-03-04_1830.mp3")
    address = f"/collections/{collection.pk}/metadata/names/?pattern={{channel}}_{{date}}_{{time}}&zone=UTC"

    assert "4 March 2024, 18:30 UTC, ETV" in admin.get(address).text
    assert airings()[0][1] is None
    admin.post(address)
    assert airings() == [("Bulletin", date(2024, 3, 4), time(18, 30), "UTC", "ETV")]


def test_recordings_are_edited_and_moved_together(admin, journalist, collection, recordings):
    hidden = Collection.objects.create(name="Legal")
    ticked = {
        "recording": [recordings[0].pk],
        "action": "save",
        "channel": "ETV",
        "collection": hidden.pk,
    }

    admin.post(
        f"/collections/{collection.pk}/edit/",
        {"every": "on", "action": "save", "date": "4 March 2024"},
    )
    admin.post(f"/collections/{collection.pk}/edit/", ticked)

    assert [(row[1], row[4]) for row in airings()] == [
        (date(2024, 3, 4), "ETV"),
        (date(2024, 3, 4), ""),
    ]
    assert [
        hit["recording"]["title"]
        for hit in journalist.get("/api/v1/search/?q=storm").json()["results"]
    ] == ["b"]
