import gzip
import json
import os
import subprocess
import sys

import pytest

from tests.support import media
from tests.support.media import MATERIAL, WAV2VEC2, WHISPER
from transcription.audio import RATE
from transcription.recognisers.catalogue import load_recogniser

BULLETIN = str(MATERIAL / "monday-evening.opus")
# Runs the command, and reports every attempt to reach another machine.
WATCHED = """
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "urllib.Request"):
        print("NETWORK", event, arguments, file=sys.__stderr__)
sys.addaudithook(watch)
from bnsite.cli import main
try:
    main()
finally:
    print("LOADED", sorted({"django", "torch"} & set(sys.modules)), file=sys.__stderr__)
"""


def transcribe(*arguments, start=("-m", "bnsite"), name="transcribe"):
    # OpenVINO sends nothing when it thinks that it runs in CI, which would hide a leak.
    environment = {name: value for name, value in os.environ.items() if name != "CI"}
    command = [sys.executable, *start, name, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=environment)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@pytest.fixture(scope="module")
def batch(folder):
    """One run over an empty file, a bulletin, a film with no sound and a silent recording."""
    (folder / "empty.mp3").touch()
    film = media.write_silent_film(folder / "film.mp4")
    quiet = media.write(folder / "quiet.wav", media.silence(3))
    files = folder / "empty.mp3", BULLETIN, film, quiet
    return transcribe(*files, "--model", WHISPER, "--format", "json")


@pytest.fixture
def bulletin(batch):
    return json.loads(batch.stdout.splitlines()[0])


def test_each_bad_file_gets_a_sentence(batch, folder):
    assert batch.returncode == 1
    assert batch.stderr.splitlines() == [
        f"{folder}/empty.mp3: the file is empty.",
        f"{folder}/film.mp4: the file has no audio track.",
    ]


def test_json_says_how_its_words_were_made(bulletin):
    assert bulletin["file"] == BULLETIN
    assert bulletin["model"] == WHISPER
    assert bulletin["system"] == "trigram-oov"
    assert set(bulletin["words"][0]) == {"text", "start", "end", "confidence", "origin", "language"}


def test_stories_point_at_their_first_words(bulletin):
    firsts = [bulletin["words"][story["first_word"]] for story in bulletin["stories"]]

    assert [word["text"] for word in firsts] == ["Good", "Doctors", "A"]
    assert [word["start"] for word in firsts] == [story["start"] for story in bulletin["stories"]]


def test_a_silent_file_gets_a_line_with_nothing_in_it(batch):
    _, silent = map(json.loads, batch.stdout.splitlines())

    assert silent["words"] == []
    assert silent["stories"] == []


@pytest.mark.slow
def test_whisper_runs_without_the_network_django_or_torch(batch, tmp_path):
    # The batch has fetched and converted the model.
    opening = media.write(tmp_path / "opening.wav", media.audio("monday-evening")[: 12 * RATE])

    done = transcribe(opening, "--model", WHISPER, start=("-c", WATCHED))

    assert done.stdout.startswith("[0:00] ")
    assert done.stderr == "LOADED []\n"


@pytest.mark.slow
def test_the_nemo_route_runs_without_the_network_and_prints_only_its_result(tmp_path):
    load_recogniser(WAV2VEC2)
    (tmp_path / "generic.gz").write_bytes(gzip.compress(media.script("monday-morning").encode()))

    done = transcribe(
        *(
            BULLETIN,
            "--language",
            "en",
            "--model",
            WAV2VEC2,
            "--system",
            "rover",
            "--format",
            "json",
        ),
        *("--generic-text", tmp_path / "generic.gz", "--domain-text", MATERIAL / "articles.jsonl"),
        start=("-c", WATCHED),
    )

    assert "railway" in [word["text"] for word in json.loads(done.stdout)["words"]]
    assert done.stderr == "LOADED ['torch']\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--system", "domain"], "needs --domain-text"),
        (["--language", "elvish"], "not a known language"),
        (["--language", "en", "--domain-text", "missing.txt"], "missing.txt cannot be read"),
        (["--model", "missing.nemo"], "missing.nemo does not exist"),
        (["--language", "et", "--model", WHISPER, "--system", "generic"], "needs generic text"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_done_is_an_error_that_says_why(options, cause):
    done = transcribe(BULLETIN, *options)

    assert done.returncode
    assert not done.stdout
    assert cause in done.stderr.splitlines()[-1]


@pytest.mark.slow
def test_speakers_are_given_to_words():
    result = json.loads(
        transcribe(BULLETIN, "--model", WHISPER, "--speakers", "--format", "json").stdout
    )

    openings = [result["words"][story["first_word"]] for story in result["stories"]]
    assert [word["speaker"] for word in openings] == ["Speaker 1", "Speaker 2", "Speaker 1"]


@pytest.mark.slow
def test_align_gives_one_entry_for_each_word_of_the_script(tmp_path):
    first, _, third = media.stories_in("monday-evening")
    cut = "The minister declined to comment on the leaked memo."
    (tmp_path / "script.txt").write_text(f"{first}\n\n{cut}\n{third}")

    done = transcribe(
        BULLETIN, tmp_path / "script.txt", "--model", WHISPER, "--format", "json", name="align"
    )

    words = json.loads(done.stdout)["words"]
    assert [word["text"] for word in words] == f"{first} {cut} {third}".split()
    assert [word["text"] for word in words if not word["spoken"]] == cut.split()
    assert words[-len(third.split())]["start"] > words[len(first.split()) - 1]["end"] + 10
