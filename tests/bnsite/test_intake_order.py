"""The result is the same in whichever order things arrive, and a preview is what Apply does."""

import random
from datetime import date
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command

from bnsite.archive.file_matching import RecordingNames
from bnsite.archive.models import Collection, Recording
from bnsite.ingest.models import Expected, Sheet, Upload
from bnsite.jobs.models import Job
from tests.support.forms import presses_in
from tests.support.intake import add_sheet, apply_sheet, archive, sound, srt
from tests.support.jobs import drain
from tests.support.uploads import post_files, zipped


def deliveries(chance):
    """Return the files of a few programmes, and spreadsheets about them."""
    files, dates, programmes = [], ["File,Date,Time,Channel,Title"], ["File,Programme"]
    for stem in chance.sample(["six", "late two", "news.am", "Öö 2024.03.04 1830"], 2):
        files.append((f"{stem}.wav", sound(stem)))
        if suffix := chance.choice(["", ".srt", ".en.srt", ".wav.srt", ".txt"]):
            text = f"The words of {stem}."
            files.append((stem + suffix, text if suffix == ".txt" else srt(text)))
        listed = chance.choice([stem, f"{stem}.wav", stem.replace(" ", "_"), f"D:\\in\\{stem}.WAV"])
        slots = [
            f"{day},{time},{channel}"
            for day in ("2024-03-04", "2024-03-05")
            for time, channel in [("07:00", "ETV"), ("07:00", "ERR"), ("", "Raadio")]
        ]
        for slot in chance.sample(slots, chance.randrange(4)):
            dates.append(f"{listed},{slot},{chance.choice(['', 'Special'])}")
        programmes.append(f"{listed},News at {len(stem)}")
    return files + ["\n".join(rows) for rows in (dates, programmes) if rows[1:]]


@pytest.mark.parametrize(
    "seed", [*range(2), *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 20))]
)
def test_the_order_of_arrival_changes_nothing(admin, seed):
    chance = random.Random(seed)
    things, results = deliveries(chance), []
    for n in range(4):
        collection = Collection.objects.create(name=f"Order {n}", language="en")
        chance.shuffle(things)
        waiting = list(things)
        while waiting:
            drop = [waiting.pop() for _ in range(min(len(waiting), chance.choice([1, 1, 3])))]
            if files := [one for one in drop if not isinstance(one, str)]:
                post_files(admin, collection, *files)
            for text in (one for one in drop if isinstance(one, str)):
                apply_sheet(admin, collection, text)
        results.append(archive(collection))
        assert {upload.state for upload in collection.uploads.all()} == {"added"}

    assert results == [results[0]] * 4
    assert all(mark and words in ("", f"The words of {mark}.") for mark, words, _ in results[0])
    post_files(admin, collection, *(one for one in things if not isinstance(one, str)))
    assert archive(collection) == results[0]


def pair(day):
    return [("six.en.srt", srt(f"It is {day}.")), ("six.wav", sound(day))]


@pytest.fixture(params=["together", "zipped", "captions first", "sound first"])
def drop(request, admin, collection):
    def send(files):
        drops = {
            "together": [files],
            "zipped": [[("all.zip", zipped(dict(files)))]],
            "captions first": [[file] for file in files],
            "sound first": [[file] for file in reversed(files)],
        }
        for own in drops[request.param]:
            post_files(admin, collection, *own)

    return send


def test_each_day_keeps_its_own_captions(drop, collection):
    for day in ("Monday", "Tuesday", "Monday"):
        drop(pair(day))

    assert archive(collection) == [
        ("Monday", "It is Monday.", "date unknown, six"),
        ("Tuesday", "It is Tuesday.", "date unknown, six"),
    ]


@pytest.mark.parametrize("half", [0, 1], ids=["only captions", "only sound"])
def test_a_pair_is_not_parted_by_half_of_an_earlier_one(admin, collection, half):
    post_files(admin, collection, pair("Monday")[half])
    monday = archive(collection)

    post_files(admin, collection, *pair("Tuesday"))

    assert archive(collection) == [*monday, ("Tuesday", "It is Tuesday.", "date unknown, six")]


def test_corrected_captions_replace_nothing_and_say_how_to(admin, collection):
    post_files(admin, collection, *pair("Monday"))

    post_files(admin, collection, pair("Mondy")[0], pair("Monday")[1])

    assert archive(collection) == [("Monday", "It is Monday.", "date unknown, six")]
    assert "use the recording's page" in Upload.objects.get(state="refused").message


def test_sound_takes_neither_of_two_captions_that_have_its_name(admin, collection):
    for file in (pair("Monday")[0], pair("Tuesday")[0], pair("Tuesday")[1]):
        post_files(admin, collection, file)

    assert ("Tuesday", "", "date unknown, six") in archive(collection)
    assert "2 files of captions have its name" in Upload.objects.first().message


def test_captions_alone_are_titled_without_their_language(admin, collection):
    post_files(admin, collection, ("evening.en.srt", srt("Hello.")))

    assert Recording.objects.get().title == "evening"


@pytest.mark.parametrize("language", ["en", ""])
def test_the_end_of_a_recordings_name_is_no_language(drop, collection, language):
    Collection.objects.update(language=language)

    drop([("news.am.srt", srt("Morning.")), ("news.am.wav", sound("am"))])

    assert archive(collection) == [("am", "Morning.", "date unknown, news.am")]


@pytest.mark.parametrize("step", [1, -1], ids=["file first", "sheet first"])
def test_a_file_gets_each_airing_that_is_listed(admin, collection, step):
    text = (
        "File,Date,Channel\nlate_two_1830,2024-03-04,ETV\n"
        "late two 2024-03-04 1830,2024-03-04,ETV\nlate_two_2024-03-04_1830,2024-03-09,Other\n"
        "late two 2024-03-04 1830,2024-03-04,ERR\nlate two 2024-03-04 1830,2024-03-05,ERR\n"
    )
    steps = [
        lambda: post_files(admin, collection, ("late two 2024-03-04 1830.wav", sound("a"))),
        lambda: apply_sheet(admin, collection, text),
    ]
    for act in steps[::step]:
        act()

    assert [details.rpartition(", ")[0] for _, _, details in archive(collection)] == [
        "4 March 2024, 18:30 (zone unknown), ERR",
        "4 March 2024, 18:30 (zone unknown), ETV",
        "5 March 2024, ERR",
    ]
    assert Job.objects.filter(kind="transcribe").count() == 3


def test_a_row_that_would_overwrite_an_earlier_one_is_left_out(admin, collection):
    text = "File,Date,Programme\na.wav,2024-03-04,News\na.wav,2024-03-04,Sport\n"

    rows = apply_sheet(admin, collection, text)

    assert [row["fault"] for row in rows] == ["", "Line 2 gives this airing another programme."]


def test_each_day_gets_its_own_row_although_the_name_is_the_same(admin, collection):
    for day, mark in ((4, "Monday"), (5, "Tuesday")):
        post_files(admin, collection, ("six.wav", sound(mark)))
        assert Recording.objects.latest("pk").date is None
        apply_sheet(admin, collection, f"File,Date\nsix.wav,2024-03-0{day}")

    assert [row[2] for row in archive(collection)] == ["4 March 2024, six", "5 March 2024, six"]


def test_the_commands_sheet_is_for_the_files_that_come_with_it(collection, tmp_path):
    for day, mark in ((4, "Monday"), (5, "Tuesday")):
        (tmp_path / "six.wav").write_bytes(sound(mark))
        (tmp_path / "a.csv").write_text(f"File,Date\nsix.wav,2024-03-0{day}")
        paths = (str(tmp_path / name) for name in ("six.wav", "a.csv"))
        call_command("import", *paths, "--collection", collection.name)

    assert [row[2] for row in archive(collection)] == ["4 March 2024, six", "5 March 2024, six"]


def test_a_file_in_the_place_of_a_removed_one_gets_its_row(admin, collection):
    apply_sheet(admin, collection, "File,Date\nsix.wav,2024-03-04")
    post_files(admin, collection, ("six.wav", sound("wrong")))
    admin.delete(f"/api/v1/recordings/{Recording.objects.get().pk}/")

    post_files(admin, collection, ("six.wav", sound("right")))

    assert archive(collection) == [("right", "", "4 March 2024, six")]


def test_what_was_typed_outlasts_the_sound_and_a_second_import(admin, collection):
    apply_sheet(admin, collection, "File,Date,Channel\nsix.wav,2024-03-04,ETV")
    post_files(admin, collection, pair("Monday")[0])
    edit = {"title": "Storm", "date": "2024-03-01", "clear": ["channel"]}
    admin.patch(f"/api/v1/recordings/{Recording.objects.get().pk}/", edit, "application/json")

    for _ in range(2):
        post_files(admin, collection, *pair("Monday"))

    assert archive(collection) == [("Monday", "It is Monday.", "1 March 2024, Storm")]


def test_names_overwrite_only_what_came_from_names(admin, collection):
    Collection.objects.update(date_order="day-first")
    post_files(admin, collection, *((f"{n}_03-04-2024.wav", sound(n)) for n in "ABC"))
    apply_sheet(admin, collection, "File,Date\nA_03-04-2024.wav,2024-04-03")
    typed = Recording.objects.get(title="B_03-04-2024")
    admin.patch(f"/api/v1/recordings/{typed.pk}/", {"date": "2020-01-01"}, "application/json")
    address = f"/api/v1/file-names/{collection.pk}/"
    asked = {"dates": "month-first", "pattern": "{channel}_{date}"}

    previewed = [row["after"] for row in admin.get(address, asked).json()]
    admin.post(f"{address}apply/", asked)

    assert previewed == ["3 April 2024, A", "1 January 2020, B", "4 March 2024, C"]
    assert [row[2].rpartition(", ")[0] for row in archive(collection)] == previewed


def press_apply(admin, page, **changed):
    press = next(one for one in presses_in(page) if one.label == "Apply").filled(**changed)
    return admin.post(press.action, press.fields, follow=True)


def test_apply_shows_what_a_changed_order_and_zone_do_before_doing_it(admin, collection):
    post_files(admin, collection, ("a.wav", sound("a")))
    sheet = add_sheet(admin, collection, "File,Date,Time\na.wav,03/04/2024,18:00")

    page = admin.get(f"/sheets/{sheet}/?dates=day-first")
    page = press_apply(admin, page, dates="month-first", zone="UTC")
    assert "4 March 2024, 18:00 UTC" in page.text
    assert Recording.objects.get().date is None

    press_apply(admin, page)
    assert Recording.objects.get().aired == "4 March 2024, 18:00 UTC"


def test_a_preview_that_someone_has_overtaken_is_not_applied(admin, collection):
    post_files(admin, collection, ("a.wav", sound("a")))
    sheet = add_sheet(admin, collection, "File,Date\na.wav,2024-03-04")
    address = f"/api/v1/sheets/{sheet}/"
    previewed = admin.get(f"{address}preview/")["Plan"]
    Recording.objects.update(date=date(2020, 1, 1))

    assert admin.post(f"{address}apply/", {"previewed": previewed}).status_code == 409
    assert Recording.objects.get().date == date(2020, 1, 1)
    assert Sheet.objects.exists()


def test_a_dry_run_says_what_the_import_does(admin, collection, tmp_path, capsys, settings):
    members = dict(pair("Monday")) | {"copy.wav": sound("Monday"), "bad.wav": "x"}
    (tmp_path / "a.zip").write_bytes(zipped(members))
    (tmp_path / "a.csv").write_text("File,Date,Channel\nsix,2024-03-04,ETV\nsix,2024-03-04,ERR")
    paths = (str(tmp_path / name) for name in ("a.zip", "a.csv"))

    call_command("import", *paths, "--collection", collection.name, "--dry-run")

    said = dict(line.split(": ", 1) for line in capsys.readouterr().out.splitlines())
    assert said["six.wav"] == "4 March 2024, ETV | 4 March 2024, ERR"
    assert said["six.en.srt"] == "Captions or a script, for “six”"
    assert said["copy.wav"].startswith("It is here already")
    assert not Upload.objects.exists()
    assert not list(settings.MEDIA_ROOT.rglob("*.wav"))


def test_sliced_captions_go_to_the_recording_that_they_name(admin, collection):
    post_files(admin, collection, pair("Monday")[1])

    for name, content in pair("Tuesday"):
        content = content.encode() if isinstance(content, str) else content
        about = {"collection": collection.pk, "name": name, "size": len(content)}
        upload = admin.post("/api/v1/uploads/", about | {"comes_with": "six.wav"}).json()
        admin.put(f"/api/v1/uploads/{upload['id']}/slice/?offset=0", content)
        drain(Job.Kind.UNPACK)

    assert [row[:2] for row in archive(collection)] == [
        ("Monday", ""),
        ("Tuesday", "It is Tuesday."),
    ]
    assert [upload.state for upload in Upload.objects.all()] == ["added"] * 3


@pytest.mark.parametrize("name", ["late two.txt", "late_two.ref.txt", "late two", "LATE TWO.stm"])
def test_a_reference_is_matched_by_the_files_name_whatever_the_title(transcribed, collection, name):
    recording = transcribed("Storm.", title="The storm special", filename="tapes/late two.mp3")

    assert RecordingNames(collection).match(name).recording == recording.pk


def test_an_upgrade_tells_a_names_date_from_a_spreadsheets_and_a_persons(
    admin, collection, transcribed
):
    for name, day in (("named", "2024-04-03"), ("listed", "2024-04-03"), ("typed", "2020-01-01")):
        transcribed("Storm.", filename=f"{name} 03-04-2024.wav", date=day, imported_as="2024-04-03")
    for name in ("listed 03-04-2024", "late_two"):
        details = {"date": "2024-04-03"}
        Expected.objects.create(collection=collection, name=name, stem=name, details=details)

    import_module("bnsite.ingest.migrations.0004_trace_details").trace(apps, None)

    offered = admin.get(f"/api/v1/file-names/{collection.pk}/?dates=month-first").json()
    assert [row["name"] for row in offered] == ["named 03-04-2024.wav"]
    post_files(admin, collection, ("late two.wav", sound("a")))
    assert Recording.objects.get(title="late two").date == date(2024, 4, 3)


LONG_SRT = f"{srt('It is Tuesday.')}\n2\n00:25:00,000 --> 00:25:02,000\nGood night.\n"


@pytest.mark.parametrize("step", [1, -1], ids=["sound first", "captions first"])
@pytest.mark.parametrize(
    "captions",
    [("six.srt", LONG_SRT), ("six.txt", "It is Tuesday. " * 99)],
    ids=["timed", "script"],
)
def test_captions_that_are_far_longer_than_a_namesake_wait_for_their_own(
    admin, collection, captions, step
):
    for file in [("six.wav", sound("Monday")), captions][::step]:
        post_files(admin, collection, file)
    assert "far longer" in admin.get(collection.get_absolute_url()).text

    post_files(admin, collection, ("six.wav", sound("Tuesday", 1510)))

    assert [(mark, words[:14]) for mark, words, _ in archive(collection)] == [
        ("Monday", ""),
        ("Tuesday", "It is Tuesday."),
    ]


def test_long_captions_go_to_the_excerpt_that_is_sent_with_them(admin, collection):
    post_files(admin, collection, ("six.srt", LONG_SRT), ("six.wav", sound("Tuesday")))

    assert archive(collection) == [("Tuesday", "It is Tuesday. Good night.", "date unknown, six")]
