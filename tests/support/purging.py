"""An archive with one recording to delete, and kills at each step of deleting it.

Each public function is a step for `bnsite shell` to run. What to look for is kept beside the data
folder.
"""

import json
import os
import pickle
import shutil
import signal
import sys
import traceback
from datetime import timedelta
from itertools import count

import numpy as np
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import BinaryField
from django.test import Client
from django.utils import timezone

from bnsite.archive.models import Collection, Recording, Repeat
from bnsite.core.scratch import claim_scratch_folder
from bnsite.core.storage import scratch_file
from bnsite.evaluation.models import Draft
from bnsite.jobs import queue
from bnsite.language_models.store import trained_model
from bnsite.recognition.models import KeptPass
from bnsite.search import index
from bnsite.upkeep import checks
from bnsite.upkeep.housekeeping import tidy_archive
from bnsite.upkeep.schema import migrate
from bnsite.upkeep.wiping import wipers
from bnsite.workflows.repeats import mark_example
from tests.support import media
from tests.support.evaluating import Evaluating
from tests.support.jobs import drain
from tests.support.searching import search
from tests.support.traces import samples_of, traces_in, traces_in_index
from tests.support.uploads import cut, post_files

# One is typed, and names the file. The other is only spoken, and nowhere else in the archive.
TYPED, SPOKEN = WORDS = "zanzibar", "strike"
NAME = f"{TYPED}.ts"
NOTES = settings.DATA.with_name("sought.pickle")


def be_killed_while_transcribing():
    """Leave a scratch file, and a kept pass that never got its row."""
    migrate()
    User.objects.create_user("admin", is_staff=True)
    collection = Collection.objects.create(name="News", language="en", model=media.WHISPER)
    client = _client()
    with scratch_file() as path:
        sound = media.write(path.with_name(NAME), cut("monday-morning", 0, 12), "mp2").read_bytes()
        post_files(client, collection, (NAME, sound))
        KeptPass.save = lambda *_: _die()
        drain()


def fill():
    """Use the recording in every way, beside another, and put it in the bin."""
    queue.recover(queue.running())
    collection, doomed, client = Collection.objects.get(), Recording.objects.get(), _client()
    site = Evaluating(client, collection)
    drain()
    before = dict(_stored_files())
    sheet = f"File,Title,Channel\n{NAME},{TYPED.title()},One\nother.wav,Other,One\n"
    post_files(client, collection, ("other.wav", cut("monday-evening", 32, 40)), ("a.csv", sheet))
    assert (
        client.post(collection.sheets.get().get_absolute_url(), {"apply": "1"}).status_code == 302
    )
    post_files(client, collection, ("b.csv", sheet))
    drain()

    site.keep({f"{TYPED}.txt": f"Good morning {TYPED}.", "other.txt": "Good evening."})
    site.keep_output("Agency", {f"{TYPED}.txt": f"A {SPOKEN} {TYPED}s.", "other.txt": "Good."})
    assert TYPED in json.dumps(site.compare(outside="Agency"))
    site.post("references", uploads={f"{TYPED}.txt": f"{TYPED} again."})
    assert Draft.objects.exists()
    # Only a recording without a reference teaches the language model.
    _send(client, "delete", f"references/{doomed.reference.pk}/")
    _send(client, "post", f"recordings/{doomed.pk}/corrections/", start=0, end=1, text=TYPED)
    _send(client, "post", "bookmarks/", recording=doomed.pk, time=1)
    _send(client, "get", f"recordings/{doomed.pk}/clip/", start=1, end=5, format="mp3")
    mark_example(Recording.objects.get(pk=doomed.pk), 6, 11, Repeat.Kind.JINGLE)
    drain()
    assert TYPED in trained_model(collection, "en").words.vocabulary
    assert search(SPOKEN).total == 1
    stopped = doomed.jobs.create(kind="rescore", state="cancelled", priority=1)
    stopped.checkpoints.create(key="search", value=json.dumps([SPOKEN]).encode())

    _abandon_an_upload(client, collection, doomed.original.read())

    values = [*before.values(), *_packed_values(doomed)]
    runs = [run for value in values for run in samples_of(value)]
    other = Recording.objects.exclude(pk=doomed.pk).get()
    theirs = [
        *_packed_values(other),
        *(c for name, c in _stored_files() if name not in before and "slice/" not in name),
    ]
    runs = [run for run in runs if not any(run in value for value in theirs)]
    NOTES.write_bytes(pickle.dumps((doomed.pk, runs)))
    _send(client, "delete", f"recordings/{doomed.pk}/")
    index.catch_up()


def print_traces():
    print(json.dumps(_traces()))


def kill_at_each_step():
    """Print what is left after a kill at each step in turn, and then after none."""
    shutil.copytree(settings.DATA, template := settings.DATA.with_name("template"))
    connection.close()
    for step in count():
        shutil.rmtree(settings.DATA)
        shutil.copytree(template, settings.DATA)
        status = _in_child(_delete_now, step)
        assert status in (0, -signal.SIGKILL)
        assert _in_child(_recover) == 0
        if not status:
            return


def _abandon_an_upload(client, collection, content):
    """Send it all, cancel the job that would take it in, and let a week pass."""
    _send(client, "post", "uploads/", collection=collection.pk, name="again.ts", size=len(content))
    upload = collection.uploads.get(name="again.ts")
    address = f"/api/v1/uploads/{upload.pk}/slice/?offset=0"
    assert client.put(address, content, "application/octet-stream").status_code == 200
    queue.cancel(upload.jobs.all())
    for rows in (upload.jobs, collection.uploads.filter(pk=upload.pk)):
        rows.update(changed=timezone.now() - timedelta(8))


def _delete_now(fatal_step):
    steps = count()

    def take_step():
        if next(steps) == fatal_step:
            _die()

    def on_query(execute, sql, *rest):
        # Inside a transaction, one kill is like any other.
        is_alone = not (connection.in_atomic_block or sql.startswith("SELECT"))
        if is_alone or sql.startswith('DELETE FROM "archive_recording"'):
            take_step()
        return execute(sql, *rest)

    def on_event(event, arguments):
        # So are the kills within one folder's removal.
        path = str(arguments[0]) if event in ("os.remove", "os.rename", "shutil.rmtree") else ""
        if path.startswith("/") and not path.endswith(".lock"):
            take_step()

    client = _client()
    sys.addaudithook(on_event)
    with connection.execute_wrapper(on_query):
        _press(client)
        _wipe()


def _recover():
    """Do what a site does when it starts."""
    tidy_archive()
    _wipe()
    if was_kept := Recording.everything.exclude(removed=None).exists():
        checks.originals(by_checksum=True)
        _press(_client())
        _wipe()
    for check in (checks.orphans, checks.deletions, checks.search_index):
        check()
    assert checks.originals(by_checksum=True) == "1 match their checksums"
    print(json.dumps({"was_kept": was_kept, "traces": _traces()}), flush=True)


def _press(client):
    pk, _ = pickle.loads(NOTES.read_bytes())
    assert client.post(f"/bin/recordings/{pk}/purge/").status_code == 302


def _wipe():
    for wipe in wipers():
        wipe()


def _in_child(function, *arguments):
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    try:
        settings.FILE_UPLOAD_TEMP_DIR = claim_scratch_folder(settings.SCRATCH_ROOT)
        function(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    # Without closing the database, which would empty its log.
    os._exit(0)


def _die():
    os.kill(os.getpid(), signal.SIGKILL)


def _client():
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(username="admin"))
    return client


def _send(client, method, path, **fields):
    answer = getattr(client, method)(f"/api/v1/{path}", fields, content_type="application/json")
    assert answer.status_code < 300, answer.text


def _traces():
    _, runs = pickle.loads(NOTES.read_bytes())
    rows = [
        (
            model._meta.label,
            bytes(value) if isinstance(value, bytes | memoryview) else repr(value).encode(),
        )
        for model in apps.get_models()
        for row in model._base_manager.values_list()
        for value in row
    ]
    # Every machine's data folder.
    folders = [settings.DATA, *settings.DATA.parent.glob("worker-*")]
    files = [
        (path.relative_to(folder).as_posix(), path.read_bytes())
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file()
    ]
    indexed = [place for word in WORDS for place in traces_in_index(settings.INDEX_ROOT, word)]
    return traces_in([*rows, *files, *_stored_files()], WORDS, runs) + indexed


def _stored_files(folder=""):
    inner, names = default_storage.listdir(folder)
    for name in names:
        with default_storage.open(folder + name) as file:
            yield folder + name, file.read()
    for name in inner:
        yield from _stored_files(f"{folder}{name}/")


def _packed_values(recording):
    """Yield its words, fingerprints, voiceprints, vectors and the like, as they are stored."""
    ways = {"recording": "recording", "story": "story__recording", "spots": "spots__recording"}
    for model in apps.get_models():
        fields = model._meta.get_fields()
        way = next((ways[field.name] for field in fields if field.name in ways), None)
        for field in fields:
            if way and isinstance(field, BinaryField):
                for value in model._base_manager.filter(**{way: recording}).values_list(field.name):
                    yield bytes(value[0])
                    if field.name == "vector":
                        yield np.frombuffer(value[0], np.float16).astype(np.float32).tobytes()
