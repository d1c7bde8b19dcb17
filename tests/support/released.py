"""An archive that the last release made, with what its API answered. See tools/released_archive."""

import json
import shutil
import tarfile
from hashlib import sha256
from pathlib import Path

import psycopg

from tests.support.media import MATERIAL
from tests.support.services import new_archive
from tests.support.site import Api

ARCHIVE = Path(__file__).with_name("released.tar.xz")


def clip(bulletin, size=30_000):
    """Return the first few seconds of one of the demo's files."""
    return (MATERIAL / f"{bulletin}.opus").read_bytes()[:size]


# An upload of this file stopped after so many bytes.
HALF_SENT, SENT = clip("tuesday-evening", 25_000), 10_000


def unpack(folder):
    """Fill the folder with data/, backup/ and postgres.sql, and return the facts about them."""
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    facts = json.loads((folder / "facts.json").read_text())
    for path, name in facts["borrowed"].items():
        shutil.copy(MATERIAL / name, folder / path)
    return facts


def answer(site, tokens, question):
    """Ask a question such as "anna bookmarks/". A file is answered by its checksum."""
    name, path = question.split()
    response = Api(site, tokens[name]).send("GET", path)
    if path.endswith("/original/"):
        return sha256(response.content).hexdigest()
    return json.loads(response.text.replace(site.address, ""))


def load_into_postgres(folder):
    """Make a database as the release left it, and return its setting."""
    url = new_archive()["DATABASE_URL"]
    with psycopg.connect(url) as database:
        database.execute((folder / "postgres.sql").read_text())
    return {"DATABASE_URL": url}
