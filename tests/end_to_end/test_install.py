"""A plain `pip install`, which takes today's releases and knows nothing of the lock."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support import media
from tests.support.site import Site
from transcription.languages import get_language
from transcription.scoring.wer import word_errors

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]
BULLETIN = "monday-evening"


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    yield folder
    shutil.rmtree(folder)  # It holds gigabytes.


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, environment):
    """The `bnsite` command of a new environment. The git URL gives the last commit."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)
        requirement = f"git+{CHECKOUT.as_uri()}"
        if request.param == "wheel":
            subprocess.run([sys.executable, "-m", "build", "-o", environment, CHECKOUT], check=True)
            (requirement,) = environment.glob("*.whl")
        pip = [environment / "bin/pip", "--quiet"]
        # Compiling every module would take a minute, and few of them are imported.
        subprocess.run([*pip, "install", "--no-compile", requirement], check=True)
        yield environment / "bin/bnsite"
        # The dependencies stay for the next way of installing, since they take minutes.
        subprocess.run([*pip, "uninstall", "--yes", "bnsite"], check=True)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Empty at first, so that today's releases convert the model."""
    return tmp_path_factory.mktemp("cache")


def transcribe(command, folder, *options, **settings):
    done = subprocess.run(
        [command, "transcribe", media.MATERIAL / f"{BULLETIN}.opus", "--format", "json", *options],
        cwd=folder,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def word_error_rate(result):
    spoken = get_language("en").spoken_words
    heard = " ".join(word["text"] for word in result["words"])
    return word_errors(spoken(media.script(BULLETIN)), spoken(heard)).rate


def test_an_installed_copy_converts_whisper_and_transcribes(installed, cache, tmp_path):
    result = transcribe(installed, tmp_path, "--model", media.WHISPER, BNSITE_CACHE=str(cache))

    assert word_error_rate(result) < 0.1
    assert len(result["stories"]) == len(media.stories_in(BULLETIN))
    # A failed conversion falls back to PyTorch, and the words would not show it.
    assert not list(cache.rglob("rejected.txt"))


@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
def test_an_installed_copy_decodes_with_nemo_and_language_models(installed, tmp_path):
    articles = media.MATERIAL / "articles.jsonl"

    result = transcribe(installed, tmp_path, "--model", media.WAV2VEC2, "--domain-text", articles)

    assert result["system"] == "trigram-oov"
    assert word_error_rate(result) < 0.1


def test_an_installed_copy_serves_outside_the_checkout(installed, tmp_path):
    with Site(tmp_path, command=[installed], alone=True) as site:
        site.wait_for("Transcription of .* is done")

        assert b"Log in" in urlopen(site.address).read()
        assert b"--accent" in urlopen(f"{site.address}/static/site.css").read()
