"""Make the archive that tests/end_to_end/test_upgrade.py opens, with a released version's code.

    git worktree add ../released 1804f49 && make -C ../released .venv/.installed
    python -m tools.released_archive ../released/.venv/bin/python

It needs PostgreSQL's programs. The passwords and tokens in it open nothing but itself.
"""

import argparse
import json
import lzma
import sqlite3
import subprocess
import tarfile
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tests.support import released
from tests.support.services import postgres, postgres_program
from tests.support.site import Api, Site, bnsite, bnsite_after
from tools.released_archive import work

# Jobs record their worker's host.
ANONYMOUS = "import socket\nsocket.gethostname = lambda: 'newsroom'"
PEOPLE = {"anna": "journalist", "boris": "journalist", "eva": "evaluator", "gone": "journalist"}
WIRE = [
    {"id": "a", "text": "The ferry to the islands is late again.", "date": "2024-03-06T18:00Z"},
    {"id": "b", "title": "Praam", "text": "Praam saartele hilineb taas.", "language": "et"},
]
QUERIES = ["ferry", "tarpaulin", "blanket", "comet", "Õunapuu", "praam", "lighthouse", "attic"]
LISTS = (
    "users tokens collections recordings jobs uploads sheets texts language-models topics articles "
    "repeats references outputs boundaries reference-drafts comparisons "
    "bin/collections bin/recordings bin/texts bin/reports"
)
OWN_LISTS = "collections tokens bookmarks bookmark-lists saved-searches"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("python", type=Path, help="a Python that imports the released version")
    parser.add_argument("--output", type=Path, default=released.ARCHIVE)
    options = parser.parse_args()
    command = (str(options.python.absolute()), *bnsite_after(ANONYMOUS)[1:])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Site(folder, "--no-worker", command=command, alone=True) as site:
            tokens, passwords = fill(site)
            answers = ask(site, tokens)
        forget_large_passes(folder / "data")
        bnsite(folder / "data", "backup", folder / "backup", command=command)
        dump_as_postgres(folder, command)
        facts = {"tokens": tokens, "passwords": passwords, "answers": answers}
        pack(folder, facts | {"made": datetime.now(UTC).isoformat()}, options.output)


def fill(site: Site) -> tuple[dict[str, str], dict[str, str]]:
    """Do a newsroom's work in the site. Return each person's token and password."""
    site.workers.append(site.start_worker())
    tokens = {name: site.token(name, role) for name, role in (PEOPLE | {"root": "admin"}).items()}
    admin, anna, boris, eva = (Api(site, tokens[name]) for name in ("root", "anna", "boris", "eva"))
    ids = {user["username"]: user["id"] for user in admin.rows("users/")}
    passwords = {"anna": admin.post(f"users/{ids['anna']}/password/")["secret"]}
    admin.drain()
    work.correct_words(anna, Api(site, tokens["gone"]))
    admin.send("PATCH", f"users/{ids['gone']}/", json={"is_active": False})
    work.edit_stories(boris)
    work.label_sounds(admin, anna)
    work.fill_desk(anna)
    work.add_texts(admin)
    work.evaluate(eva)
    tapes = work.add_tapes(admin, ids["anna"])
    (wire := site.folder / "wire.jsonl").write_text(work.lines(WIRE))
    site.run("import", wire, "--collection", "Wire")
    work.add_failures(admin)
    admin.drain()
    site.stop_workers()
    work.leave_unfinished(admin, tapes)
    return tokens, passwords


def ask(site: Site, tokens: dict[str, str]) -> dict[str, Any]:
    """Return the API's answers, by who asked for what."""
    admin = Api(site, tokens["root"])
    paths = [f"{name}/?page_size=500" for name in LISTS.split()]
    for row in admin.rows("recordings/"):
        parts = ("words", "history", "sounds") + (() if row["is_text"] else ("original",))
        paths += [f"recordings/{row['id']}/{part}/" for part in parts]
        paths.append(f"stories/?recording={row['id']}")
    paths += [f"collections/{row['id']}/glossary/" for row in admin.rows("collections/")]
    paths += [f"comparisons/{row['id']}/report/" for row in admin.rows("comparisons/")]
    paths += [f"sheets/{row['id']}/preview/" for row in admin.rows("sheets/")]
    paths += [f"articles/{row['id']}/stories/" for row in admin.rows("articles/")]
    paths += [f"search/?q={query}" for query in QUERIES] + ["search/?speaker=Cori+Lind"]
    questions = [f"root {path}" for path in paths]
    for name in ("anna", "boris", "eva"):
        own = ["users/me/", "search/?q=ferry", *(f"{one}/" for one in OWN_LISTS.split())]
        questions += [f"{name} {path}" for path in own]
    return {question: released.answer(site, tokens, question) for question in questions}


def forget_large_passes(data: Path) -> None:
    """Delete the large acoustic passes, as the site does when they outgrow its budget."""
    with closing(sqlite3.connect(data / "bnsite.sqlite3", isolation_level=None)) as database:
        large = database.execute("SELECT id, file FROM pipeline_keptpass WHERE size > 50000")
        for pk, name in large.fetchall():
            database.execute("DELETE FROM pipeline_keptpass WHERE id = ?", [pk])
            (data / "media" / name).unlink()
        database.execute("VACUUM")


def dump_as_postgres(folder: Path, command: tuple[str, ...]) -> None:
    """Have the released version restore the backup into PostgreSQL, and dump that."""
    with postgres() as url:
        bnsite(folder / "moved", "restore", folder / "backup", command=command, DATABASE_URL=url)
        dump = [postgres_program("pg_dump"), "--inserts", "--no-owner", "--no-privileges", url]
        lines = subprocess.check_output(dump, text=True).splitlines(keepends=True)
    # These are commands of psql, which is not what will read it.
    plain = (line for line in lines if not line.startswith(("\\restrict", "\\unrestrict")))
    (folder / "postgres.sql").write_text("".join(plain))


def pack(folder: Path, facts: dict[str, Any], output: Path) -> None:
    """Write the archive, without the demo's own files."""
    own = {path.read_bytes(): path.name for path in work.MATERIAL.glob("*.opus")}
    facts["borrowed"] = {}
    for path in [*folder.glob("data/media/**/*.opus"), *folder.glob("backup/media/**/*.opus")]:
        if name := own.get(path.read_bytes()):
            facts["borrowed"][path.relative_to(folder).as_posix()] = name
            path.unlink()
    (folder / "facts.json").write_text(json.dumps(facts, indent=1))

    def unowned(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    parts = "facts.json postgres.sql backup data/bnsite.sqlite3 data/media data/index"
    with tarfile.open(output, "w:xz", preset=9 | lzma.PRESET_EXTREME) as archive:
        for part in parts.split():
            archive.add(folder / part, part, filter=unowned)


main()
