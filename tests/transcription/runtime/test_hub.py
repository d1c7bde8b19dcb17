"""Revisions, licences and passing faults, against a hub of our own."""

import time
from pathlib import Path

import pytest

from segmentation import embeddings, names
from tests.support.hub import own_hub
from transcription.diarisation.speaker_encoders import TITANET
from transcription.errors import ModelError
from transcription.recognisers import catalogue
from transcription.recognisers.catalogue import choose_recogniser, model_version
from transcription.recognisers.download import prepare
from transcription.runtime import hub as client
from transcription.runtime.cache import cache_path

BEST, FALLBACK = "news/best", "news/fallback"
MINUTE, HOUR = 60, 3600


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setitem(catalogue.MODELS, "en", [BEST, FALLBACK])
    with own_hub(tmp_path) as running:
        yield running


@pytest.fixture
def wait(monkeypatch):
    def move_clock(seconds):
        later = time.time() + seconds
        monkeypatch.setattr(time, "time", lambda: later)

    return move_clock


def letter_of(choice):
    return choice.recogniser.vocabulary.tokens[-1]


def test_a_cached_model_keeps_its_revision_and_asks_the_hub_nothing(hub):
    first = hub.publish(BEST, "A")
    choose_recogniser("en")
    hub.publish(BEST, "B")
    catalogue._load.cache_clear()
    hub.requests = 0

    choice = choose_recogniser("en")

    assert choice.revision == first
    assert letter_of(choice) == "A"
    assert hub.requests == 0


def test_every_file_comes_from_one_commit_though_the_branch_moves_meanwhile(hub):
    first = hub.publish(BEST, "A")
    client.pinned(BEST)
    hub.publish(BEST, "B")

    choose_recogniser("en")

    assert [path.name for path in hub.folder.glob("caches/hub/*/snapshots/*")] == [first]


def test_a_revision_can_be_named(hub):
    first = hub.publish(BEST, "A")
    hub.publish(BEST, "B")

    choice = choose_recogniser("en", f"{BEST}@{first}")

    assert choice.model == BEST
    assert letter_of(choice) == "A"
    assert model_version(choice.pinned) != model_version(BEST)


def test_the_tested_revision_is_preferred(hub, monkeypatch):
    tested = hub.publish(BEST, "A")
    hub.publish(BEST, "B")
    monkeypatch.setitem(client.RELEASES, BEST, client.Release("MIT", tested))

    assert client.pinned(BEST) == f"{BEST}@{tested}"


def test_the_newest_revision_is_used_if_the_tested_one_is_gone(hub, monkeypatch):
    newest = hub.publish(BEST, "B")
    monkeypatch.setitem(client.RELEASES, BEST, client.Release("MIT", "0" * 40))

    assert client.pinned(BEST) == f"{BEST}@{newest}"


def test_a_cache_from_before_revisions_is_used_without_the_hub(hub):
    commit = hub.publish(BEST, "A")
    (old := cache_path("models", BEST)).mkdir(parents=True)
    prepare(BEST, old)
    hub.requests = 0

    source = client.pinned(BEST)

    assert source == f"{BEST}@{commit}"
    assert client.model_folder(source).samefile(old)
    assert hub.requests == 0


@pytest.mark.parametrize(
    ("status", "too_soon", "long_enough"), [(503, 30, MINUTE), (403, 23 * HOUR, HOUR)]
)
def test_a_passing_fault_is_retried_after_a_minute_and_a_refusal_after_a_day(
    hub, wait, status, too_soon, long_enough
):
    hub.publish(BEST, "A")
    hub.publish(FALLBACK, "B")
    hub.faults[BEST] = status
    reason = f"The model {BEST} could not be downloaded (the hub answered {status})."
    assert choose_recogniser("en").passed_over == (reason,)
    hub.faults.clear()

    wait(too_soon)
    assert choose_recogniser("en").passed_over == (reason,)

    wait(long_enough)
    assert choose_recogniser("en").model == BEST


def test_a_fault_that_has_lasted_is_retried_less_often(hub, wait):
    hub.publish(FALLBACK, "B")
    hub.faults[BEST] = 503
    choose_recogniser("en")
    wait(8 * HOUR)
    choose_recogniser("en")
    hub.requests = 0

    wait(HOUR)
    choose_recogniser("en")

    assert hub.requests == 0


def test_a_failure_that_an_earlier_version_noted_is_tried_again(hub):
    hub.publish(BEST, "A")
    (old := cache_path("failures", BEST)).parent.mkdir(parents=True)
    old.write_text("The model could not be downloaded (the hub is out of reach).")

    assert choose_recogniser("en").model == BEST


def test_a_revision_that_is_gone_is_an_error_and_not_replaced(hub):
    hub.publish(BEST, "A")

    with pytest.raises(ModelError, match="at revision 0000000, could not be downloaded"):
        choose_recogniser("en", f"{BEST}@{'0' * 40}")


def test_a_path_has_no_revision_even_with_an_at_sign(tmp_path):
    assert client.split_revision(str(tmp_path / "a@b")) == (str(tmp_path / "a@b"), "")


def test_every_model_on_offer_has_its_licence_in_the_docs():
    tables = [catalogue.COMPARED_MODELS, [TITANET, names.MODEL, *embeddings.EMBEDDERS.values()]]
    tables += [models for level in catalogue.LEVELS.values() for models in level.values()]
    docs = (Path(__file__).parents[3] / "docs/methods.md").read_text("utf-8")

    for model in (model for table in tables for model in table):
        assert f"| `{model}` | {client.RELEASES[model].licence} |" in docs
