"""Several tracks, two languages, quiet speech and gaps, from the upload to the page."""

import io
import json

import numpy as np
import pytest
from django.core.management import call_command

from bnsite.archive.models import Recording, Segmentation, Transcript
from bnsite.archive.operations import publish
from bnsite.archive.packing import pack_words
from bnsite.core.storage import Stored
from bnsite.ingest.recordings import ingest_recording
from bnsite.jobs.models import Job
from bnsite.workflows.rescore import enqueue_rescoring
from tests.support import media
from tests.support.jobs import drain
from tests.support.media import WAV2VEC2, WHISPER
from tests.support.responses import body
from tests.support.searching import marked, search
from transcription.audio import RATE
from transcription.recognisers import catalogue
from transcription.words import Word, text_of

SIZE = 9 * RATE


@pytest.fixture(autouse=True)
def _small_models(monkeypatch):
    for code in ("en", "es"):
        monkeypatch.setitem(catalogue.MODELS, code, [WHISPER])


def work():
    drain(Job.Kind.TRANSCRIBE, Job.Kind.RESCORE)
    assert not Job.objects.filter(state=Job.State.FAILED).exists()
    return Recording.objects.get()


def taken(collection, path):
    ingest_recording(collection, path.name, path, {})
    return work()


def english():
    return media.audio("monday-morning")[:SIZE]


def correlation(samples, other):
    fit = np.fft.irfft(np.fft.rfft(samples, 2**19) * np.conj(np.fft.rfft(other, 2**19)))
    return np.abs(fit).max() / np.linalg.norm(samples) / np.linalg.norm(other)


@pytest.fixture
def two_languages(tmp_path):
    sides = np.array([english(), media.spanish()[:SIZE]])
    return media.write(tmp_path / "sides.wav", sides, layout="stereo")


@pytest.mark.slow
def test_an_admin_turns_to_the_other_channel_and_back_and_no_edit_is_lost(
    admin, journalist, collection, two_languages
):
    collection.language = ""
    collection.save()
    recording = taken(collection, two_languages)
    address = recording.get_absolute_url()
    first = recording.words[0]
    journalist.post(f"{address}corrections/", {"start": 0, "end": first.end, "text": "Fine"})
    journalist.post(f"{address}speakers/", {"number": 1, "name": "Ana Brask"})
    assert "at the same time on the right channel" in journalist.get(address).text
    assert "Use the right channel instead" not in journalist.get(address).text
    assert correlation(media.samples_of(Stored(recording.played)), english()) > 0.8

    admin.post(f"{address}track/", {"track": "1.2"})
    recording = work()

    assert recording.language == "es"
    assert text_of(recording.words).lower().startswith("buenas noches")
    assert correlation(media.samples_of(Stored(recording.played)), media.spanish()[:SIZE]) > 0.8
    assert search("strike").total == 0
    assert "Ana Brask</button>" not in journalist.get(address).text

    admin.post(f"{address}track/", {"track": ""})
    recording = work()

    assert text_of(recording.words).startswith("Fine morning")
    assert str(recording.speakers_of(recording.words)[0]) == "Ana Brask"


def test_a_track_that_the_file_lacks_is_refused_with_the_cause(admin, collection, two_languages):
    recording, _ = ingest_recording(collection, "a.wav", two_languages, {})

    answer = admin.put(
        f"/api/v1/recordings/{recording.pk}/track/", {"track": "2.1"}, "application/json"
    )

    assert answer.status_code == 400
    assert "no track 2" in answer.json()["detail"]


def test_an_import_takes_the_track_that_is_named(collection, two_languages):
    call_command(
        "import", two_languages, collection=collection.name, track="2", stdout=io.StringIO()
    )

    assert Recording.objects.get().chosen_track == "1.2"


@pytest.mark.slow
def test_rescoring_finds_the_microphone_that_was_left_out(collection, tmp_path):
    second = np.r_[media.silence(9), media.audio("monday-evening")[:SIZE]]
    path = media.write_tracks(tmp_path / "a.mka", english(), second)
    ingest_recording(collection, path.name, path, {})
    Recording.objects.update(media_type="audio/webm", duration=9, track="1")

    recording = work()

    assert recording.track == "1+2"
    assert recording.duration == pytest.approx(18, abs=0.1)
    assert recording.words[-1].start > 15


def test_a_quiet_transfer_is_played_and_clipped_loudly_enough(journalist, collection, tmp_path):
    recording = taken(collection, media.write(tmp_path / "a.wav", english() / 300))

    clip = journalist.get(f"{recording.get_absolute_url()}clip/?start=1&end=5&format=wav")
    (tmp_path / "clip.wav").write_bytes(body(clip))

    assert search("strike").total == 1
    assert media.samples_of(Stored(recording.played)).std() > english().std() / 10
    assert media.samples_of(tmp_path / "clip.wav").std() > english().std() / 10


@pytest.mark.slow
def test_rescoring_fills_a_clip_whose_model_now_loads(collection, tmp_path, monkeypatch):
    collection.model, collection.system = WAV2VEC2, "greedy"
    collection.save()
    monkeypatch.setitem(catalogue.MODELS, "es", ["missing.nemo"])
    samples = np.r_[media.phrases("monday-morning", 0, 2), media.spanish()]
    recording = taken(collection, media.write(tmp_path / "a.wav", samples))
    assert [gap.language for gap in recording.gaps] == ["es"]
    assert "Spanish: The model missing.nemo does not exist" in recording.flaw

    monkeypatch.setitem(catalogue.MODELS, "es", [WHISPER])
    enqueue_rescoring(collection)
    recording = work()

    assert recording.gaps == []
    assert recording.flaw == ""
    assert search("gobierno").total == 1


@pytest.fixture
def mixed(transcribed):
    """One story, at a word a second: English, Spanish from 6 s, a gap from 13 s, and English."""
    recording = transcribed("placeholder " * 24)
    said = "The minister was running late today. Los trabajadores pidieron dos mil veinte casas."
    words = [Word(text, n, n + 0.9, 0.9) for n, text in enumerate(said.split())]
    words += [
        Word(text, n, n + 0.9, 0.9)
        for n, text in enumerate("Talks on the cases go on.".split(), 18)
    ]
    transcript = Transcript(
        recording=recording,
        words=pack_words(words),
        language="en",
        settings={},
        foreign=[(6, 17.5, "es")],
        gaps=[(13, 17.5, "es")],
    )
    publish(Segmentation(transcript=transcript, boundaries=[(0, 1)]))
    transcribed("A story in English alone.")
    return Recording.objects.get(pk=recording.pk)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("trabajador", ["trabajadores"]),
        ("runs", ["running"]),
        ("runs trabajadora", ["running", "trabajadores"]),
        ("2020", ["dos", "mil", "veinte"]),
        ('"late today los trabajadores"', ["late", "today.", "Los", "trabajadores"]),
        ("minister language:spanish", ["minister"]),
        ("minister NOT runs", None),
        ("minister NOT trabajadora", None),
    ],
)
def test_each_word_is_searched_by_the_rules_of_its_own_language(mixed, query, words):
    assert [marked(hit) for hit in search(query).page()] == ([words] if words else [])


def test_a_hit_in_another_language_says_so(journalist, mixed):
    answer = journalist.get("/api/v1/search/?q=trabajador").json()

    assert answer["results"][0]["snippets"][0]["language"] == "es"
    assert ">Spanish</b>" in journalist.get("/?q=trabajador").text
    assert ">Spanish</b>" not in journalist.get("/?q=minister").text


def test_a_quotation_tells_its_languages_and_what_is_missing_from_it(journalist, mixed):
    quoted = journalist.get(f"{mixed.get_absolute_url()}quotation/?start=11&end=19").json()

    assert quoted["languages"] == ["es", "en"]
    assert quoted["citation"].startswith("“veinte casas. […] Talks”")
    assert "Spoken in Spanish and English." in quoted["citation"]


def test_exports_tell_the_language_and_the_gap(journalist, mixed):
    def export(name):
        return journalist.get(f"{mixed.get_absolute_url()}export/?format={name}").text

    assert export("txt").splitlines()[1:] == [
        "The minister was running late today.",
        "[in Spanish] Los trabajadores pidieron dos mil veinte casas.",
        "[0:13–0:17: speech in Spanish that is not transcribed]",
        "Talks on the cases go on.",
    ]
    assert "<lang es>[in Spanish] Los" in export("vtt")
    assert "\n[in Spanish] Los" in export("srt")
    assert json.loads(export("json"))["gaps"] == [{"start": 13, "end": 17.5, "language": "es"}]
    assert [word["language"] for word in json.loads(export("json"))["words"][5:7]] == ["en", "es"]


def test_words_typed_into_a_gap_close_it_and_a_second_typist_is_told(admin, journalist, mixed):
    address, gap = (
        f"{mixed.get_absolute_url()}corrections/",
        {"start": 13, "end": 17.5, "is_gap": True},
    )

    first = journalist.post(address, gap | {"text": "Habrá nuevas huelgas."})
    second = admin.post(address, gap | {"text": "Otra cosa."})

    assert first.status_code == 200
    assert second.status_code == 409
    assert second.json()["now"] == "Habrá nuevas huelgas."
    assert journalist.get(f"/api/v1/recordings/{mixed.pk}/gaps/").json() == []
    assert search("huelga").page()[0].snippets[0].language == "es"


def test_nothing_is_typed_past_the_end_of_the_sound(journalist, mixed):
    beyond = {"start": 100, "end": 105, "text": "Invented."}

    assert journalist.post(f"{mixed.get_absolute_url()}corrections/", beyond).status_code == 409
