import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from bnsite.archive.media.playback import prepare_playback
from bnsite.archive.models import Collection, Recording
from bnsite.archive.packing import pack_words, unpack_words
from bnsite.ingest.recordings import ingest_recording
from bnsite.jobs.models import Job
from tests.support import media
from tests.support.jobs import drain
from tests.support.responses import body
from transcription.words import Origin, Word

milliseconds = st.integers(0, 10**8).map(lambda n: n / 1000)
permille = st.integers(0, 1000).map(lambda n: n / 1000)


@given(
    st.lists(
        st.builds(
            Word, st.text(), milliseconds, milliseconds, permille, st.from_type(Origin), st.just("")
        )
    )
)
def test_words_come_back_as_they_were_stored(words):
    assert unpack_words(pack_words(words)) == words


def test_the_migrations_describe_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.parametrize(
    ("header", "status", "expected"),
    [
        ("", 200, range(100)),
        ("bytes=10-19", 206, range(10, 20)),
        ("bytes=90-", 206, range(90, 100)),
        ("bytes=-5", 206, range(95, 100)),
        ("bytes=95-500", 206, range(95, 100)),
        ("bytes=9-3", 200, range(100)),
        ("pages=1-2", 200, range(100)),
    ],
)
def test_media_is_served_in_ranges(journalist, transcribed, header, status, expected):
    response = journalist.get(
        f"/recordings/{transcribed('a').pk}/media/", headers={"Range": header}
    )

    assert response.status_code == status
    assert body(response) == bytes(expected)
    assert int(response["Content-Length"]) == len(expected)


def test_a_range_past_the_end_is_refused(journalist, transcribed):
    address = f"/recordings/{transcribed('a').pk}/media/"

    assert journalist.get(address, headers={"Range": "bytes=100-"}).status_code == 416


@pytest.mark.parametrize(
    ("name", "codec", "options", "expected"),
    [
        ("a.mp3", "libmp3lame", None, "audio/mpeg"),
        ("a.mp3", "libmp3lame", {"abr": "1", "b": "48000"}, None),
        ("a.m4a", "aac", None, "audio/mp4"),
        ("a.ts", "mp2", None, None),
    ],
)
def test_only_what_a_browser_seeks_exactly_is_played_as_it_is(
    collection, tmp_path, name, codec, options, expected
):
    path = media.write(
        tmp_path / name, media.audio("monday-morning")[:80_000], codec, options=options
    )
    recording, _ = ingest_recording(collection, name, path, {})

    prepare_playback(recording)

    assert recording.media_type == (expected or "audio/webm")
    assert bool(recording.playable_copy) == (expected is None)


@pytest.mark.parametrize("damage", ["cut short", "lost", "cut short since an upgrade"])
def test_a_damaged_playable_copy_is_made_again(journalist, collection, tmp_path, damage):
    path = media.write(tmp_path / "a.ts", media.audio("monday-morning")[:32_000], "mp2")
    recording, _ = ingest_recording(collection, path.name, path, {})
    prepare_playback(recording)
    if "upgrade" in damage:
        Recording.objects.update(playable_size=None)
    address, copy = f"/recordings/{recording.pk}/media/", recording.playable_copy.name
    size = len(body(journalist.get(address)))
    assert not recording.jobs.filter(kind=Job.Kind.TRANSCODE).exists()
    default_storage.delete(copy)
    if damage != "lost":
        default_storage.save(copy, ContentFile(bytes(size // 2)))

    assert journalist.get(address).status_code == 503
    drain(Job.Kind.TRANSCODE)

    answer = journalist.get(address)
    assert answer["Content-Type"] == "audio/webm"
    assert len(body(answer)) == size


def test_a_copy_that_cannot_be_made_again_fails_only_once(journalist, transcribed):
    recording = transcribed("Its original is no sound.", playable_copy="recording/lost.webm")

    for _ in range(3):
        assert journalist.get(f"/recordings/{recording.pk}/media/").status_code == 503
        drain(Job.Kind.TRANSCODE)

    assert recording.jobs.get(kind=Job.Kind.TRANSCODE).state == Job.State.FAILED


def test_users_text_stays_text_on_every_page(admin, transcribed):
    markup = "<img/src=x> storm"
    recording = transcribed(markup, into=Collection.objects.create(name=markup))
    Recording.objects.update(title=markup, channel=markup, programme=markup, date="2024-03-04")

    for address in (
        "/", f"/?q={markup}", "/collections/", "/browse/", f"/trends/?query={markup}&by_channel=on",
        f"{recording.get_absolute_url()}story/?q={markup}",
        recording.get_absolute_url(), recording.collection.get_absolute_url(),
    ):  # fmt: skip
        page = admin.get(address).text
        assert "&lt;img" in page
        assert "<img" not in page
