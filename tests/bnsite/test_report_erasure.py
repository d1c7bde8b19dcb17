"""A deleted recording leaves no word in what evaluation stores, and opens no report."""

import json
import zlib
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import transaction

from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.erasure import forget
from bnsite.evaluation.models import Comparison, Coverage, Draft
from bnsite.evaluation.report import Scorer
from bnsite.workflows.bin import discard
from bnsite.workflows.recordings import edit_recordings
from tests.support.evaluating import Evaluating

MARKERS = ("zanzibar", "quokka", "tuletorn")
SAID = {"Tuletorn": "The ferry left Zanzibar at dawn", "kept": "The ferry waits in Oslo today"}


@pytest.fixture
def site(evaluator, collection):
    return Evaluating(evaluator, collection)


@pytest.fixture
def doomed(site, transcribed):
    made = [transcribed(text, title=title) for title, text in SAID.items()]
    said = {f"{title}.txt": text for title, text in SAID.items()}
    site.keep({"Tuletorn.txt": "An older word for Zanzibar"})
    site.keep(said, purpose="tuning")
    heard = {n: t.replace("ferry", "fairy").replace("Zanzibar", "quokka") for n, t in said.items()}
    site.keep_output("Agency", heard)
    site.post("references", uploads=said | {"tuletorn-2.txt": SAID["Tuletorn"]})
    return made[0]


def compare(site):
    queries = [
        {"id": 1, "text": "Zanzibar", "relevant": ["Tuletorn"]},
        {"id": 2, "text": "Oslo", "relevant": ["kept"]},
    ]
    return site.compare(
        outside="Agency",
        with_tuning_set="on",
        keywords="Zanzibar\nOslo",
        queries={"q.jsonl": "\n".join(map(json.dumps, queries))},
    )


@transaction.atomic
def delete(recording):
    own = Recording.everything.filter(pk=recording.pk)
    forget(own)
    own.delete()


def markers_stored():
    cells = [
        zlib.decompress(cell) if isinstance(cell, bytes | memoryview) else cell
        for model in apps.get_app_config("evaluation").get_models()
        for row in model._base_manager.values_list()
        for cell in row
    ]
    return {marker for marker in MARKERS if marker in repr(cells).lower()}


def test_nothing_of_a_deleted_recording_is_left_and_the_report_says_so(site, doomed, evaluator):
    before = compare(site)
    assert markers_stored() == set(MARKERS)

    delete(doomed)

    comparison = Comparison.objects.get()
    (system,) = comparison.report["systems"]
    assert not markers_stored()
    assert system["confusions"] == [["ferry", "fairy", 1]]
    assert system["wer"] == before["systems"][0]["wer"]
    assert [item["title"] for item in Draft.objects.get().items] == ["kept"]
    address = comparison.get_absolute_url()
    for page in (address, f"{address[:-1]}.csv", f"/api/v1/comparisons/{comparison.pk}/report/"):
        assert "1 of its 2 recordings" in evaluator.get(page).text


def test_a_report_in_the_bin_forgets_too_and_counts_each_loss_in_one_note(site, doomed):
    notes = compare(site)["notes"]
    discard(Comparison.objects.get())

    for recording in Recording.objects.all():
        delete(recording)

    first, *others = Comparison.everything.get().report["notes"]
    assert not markers_stored()
    assert "2 of its 2 recordings" in first
    assert len(others) == len(notes)
    assert Comparison.everything.get().report["systems"][0]["phones"] == {}


def test_a_comparison_starts_again_if_a_recording_is_deleted_under_it(site, doomed, monkeypatch):
    finish = Scorer.report

    def delete_first(*arguments):
        if Recording.objects.count() == 2:
            delete(doomed)
        return finish(*arguments)

    monkeypatch.setattr(Scorer, "report", delete_first)

    assert [entry["title"] for entry in compare(site)["recordings"]] == ["kept"]
    assert not markers_stored()


@pytest.mark.parametrize("audience", ["chosen", "everyone"])
def test_deleting_a_recording_or_its_collection_opens_no_report(site, doomed, admin, audience):
    compare(site)
    member, outsider = User.objects.create_user("member"), User.objects.get(username="evaluator")
    other = Collection.objects.create(name="Other", audience=audience)
    other.members.add(member)
    edit_recordings(Recording.objects.filter(pk=doomed.pk), {}, other)

    def readers():
        return {user for user in (member, outsider) if Comparison.objects.visible_to(user)}

    before = readers()
    delete(doomed)
    assert readers() == before == ({member} if audience == "chosen" else {member, outsider})
    other.delete()
    assert readers() == (set() if audience == "chosen" else before)
    assert admin.get(Comparison.objects.get().get_absolute_url()).status_code == 200


def test_an_upgrade_cleans_the_reports_of_recordings_that_were_deleted_before_it(site, doomed):
    compare(site)
    Coverage.objects.all().delete()
    doomed.delete()

    import_module("bnsite.evaluation.migrations.0006_cover_old_reports").cover(apps, None)

    # All that is left is what the evaluator typed: a keyword, and a stray file's name.
    assert "quokka" not in markers_stored()
    assert "Tuletorn" not in json.dumps(Comparison.objects.get().report)
    assert "1 of its 2 recordings" in Comparison.objects.get().report["notes"][0]
    assert Coverage.objects.get().recording.title == "kept"
