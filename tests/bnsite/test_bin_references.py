from bnsite.evaluation.models import Comparison, Reference, RemovedReference
from tests.support.evaluating import Evaluating


def test_an_admin_brings_back_a_replaced_reference_or_deletes_it(admin, collection, transcribed):
    site = Evaluating(admin, collection)
    transcribed("The ferry sails.", title="a")
    for text in ("The ferry sails.", "It sails."):
        site.keep({"a.txt": text})
    old = RemovedReference.everything.get()
    assert "The reference for a (3 words)" in admin.get("/bin/").text
    assert admin.post(f"/bin/references/{old.pk}/discard/").status_code == 404

    admin.post(f"/bin/references/{old.pk}/restore/")
    (newer,) = admin.get("/api/v1/bin/references/").json()["results"]
    admin.delete(f"/api/v1/bin/references/{newer['id']}/")

    assert Reference.objects.get().script.text == "The ferry sails."
    assert not RemovedReference.everything.exists()


def test_delete_now_takes_a_recordings_words_out_of_reports(admin, collection, transcribed):
    site, recording = Evaluating(admin, collection), transcribed("To Zanzibar.", title="a")
    site.keep({"a.txt": "To Zanzibar."})
    site.keep_output("Agency", {"a.txt": "To sandbar."})
    assert "zanzibar" in str(site.compare(outside="Agency"))

    for step in ("discard", "purge"):
        admin.post(f"/bin/recordings/{recording.pk}/{step}/")

    assert "zanzibar" not in str(Comparison.objects.get().report)
