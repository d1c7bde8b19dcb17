from django.core.management import call_command

from bnsite.archive.models import Recording
from bnsite.ingest.folders import watch
from bnsite.ingest.models import Upload
from bnsite.workflows import bin
from tests.support.media import tone


def test_a_deleted_files_name_is_forgotten_and_no_watched_folder_brings_it_back(
    collection, tmp_path
):
    folder = tone(tmp_path / "in" / "zanzibar.wav").parent
    call_command("import", folder, collection=collection.name)
    bin.discard(recording := Recording.objects.get())

    bin.purge([recording])

    assert "zanzibar" not in str(list(Upload.objects.values()))
    tone(folder / "new.wav", 1)
    assert [one.name for one in next(watch(collection, [folder], settle=0))] == ["in/new.wav"]
