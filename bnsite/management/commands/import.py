from argparse import ArgumentParser
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import transaction
from tqdm import tqdm

from bnsite.archive.forms import NewCollectionForm
from bnsite.archive.models import Collection, Recording
from bnsite.core.dates import ORDERS
from bnsite.core.forms import error_text
from bnsite.ingest.captions import is_captions
from bnsite.ingest.details import MetadataRules, airings_of, describe
from bnsite.ingest.files import FEW, Batch, IncomingFile, ingest_file
from bnsite.ingest.folders import files_in, watch
from bnsite.ingest.forms import ImportForm
from bnsite.ingest.models import Upload
from bnsite.ingest.sheet_changes import apply_changes, changes_in
from bnsite.ingest.sheets import SUFFIXES, read_sheet
from bnsite.ingest.texts import import_texts
from bnsite.management.base import SiteCommand, find_collection
from bnsite.workflows.derived import schedule
from bnsite.workflows.tracks import choose_track
from bnsite.workflows.waiting import wait_until_searchable
from transcription.errors import InputError
from transcription.languages.names import language_code


class Command(SiteCommand):
    help = "Add recordings, folders, zips, spreadsheets or JSON Lines of text to a collection."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", type=Path, metavar="PATH")
        add("--collection", required=True, metavar="NAME", help="made if it is new")
        add(
            "--audience",
            choices=["admins", "everyone"],
            help="of a new collection (default: admins)",
        )
        add("--language", help="of a new collection (default: detected in each recording)")
        add(
            "--metadata", type=Path, action="append", default=[], metavar="FILE", help="CSV or XLSX"
        )
        add("--pattern", help="of the file names, such as {channel}_{programme}_{date}_{time}")
        add("--dates", choices=ORDERS, help="how to read a date such as 01/02/2024")
        add("--zone", help="of air times that state none, such as Europe/Tallinn")
        add("--channel")
        add("--programme")
        add("--track", help="of each file, such as 2, 1.2 or 1+3 (default: the programme's speech)")
        add("--dry-run", action="store_true", help="show what each file would get; change nothing")
        add("--wait", action="store_true", help="until all can be searched; needs no running site")
        add("--watch", action="store_true", help="go on taking new files, until Ctrl-C")
        add(
            "--settle",
            type=float,
            default=10,
            metavar="SECONDS",
            help="that a watched file must stay unchanged (default: 10)",
        )

    def handle(self, *, paths: list[Path], **options: Any) -> None:
        form = ImportForm(options)
        if not form.is_valid():
            raise CommandError(error_text(form))
        if missing := [path for path in (*paths, *options["metadata"]) if not path.exists()]:
            raise CommandError(f"{missing[0]} does not exist.")
        sheets = [
            *options["metadata"],
            *(p for p in paths if p.is_file() and p.suffix.lower() in SUFFIXES),
        ]
        texts = [
            path
            for path in paths
            if path.is_file() and path.suffix.lower() in (".jsonl", ".ndjson")
        ]
        media = [path for path in paths if path not in sheets + texts]
        with transaction.atomic():
            collection = self._collection(options)
            rules = MetadataRules.of(collection, **form.cleaned_data)
            for path in sheets:
                self._apply_sheet(collection, path, rules)
            if options["dry_run"]:
                self._preview(collection, media, rules)
                transaction.set_rollback(True)
                return
        for path in texts:
            counts = import_texts(collection, path, rules.order)
            schedule(collection)
            self.stdout.write(f"{path}: {_summary(counts)}.")

        self._counts: Counter[str] = Counter()
        self._track: str | None = options["track"]
        if options["watch"]:
            with suppress(KeyboardInterrupt):
                for incoming_files in watch(collection, media, options["settle"]):
                    self._ingest(collection, incoming_files, rules, options["wait"])
            return
        failures = self._ingest(collection, list(files_in(media)), rules, options["wait"])
        if media:
            self.stdout.write(f"{_summary(self._counts) or 'No files'}.")
        if failures or self._counts[Upload.State.REFUSED]:
            raise CommandError(
                "Not everything could be taken. The site's Jobs page lists the rest."
            )

    def _collection(self, options: dict[str, Any]) -> Collection:
        if found := find_collection(options["collection"]):
            if found.is_invented:
                raise CommandError("The demo takes no imports. Name another collection.")
            return found
        language = options["language"] and (
            language_code(options["language"]) or options["language"]
        )
        form = NewCollectionForm(
            {"name": options["collection"], "audience": options["audience"], "language": language}
        )
        if not form.is_valid():
            raise CommandError(error_text(form))
        created: Collection = form.save()
        return created

    def _apply_sheet(self, collection: Collection, path: Path, rules: MetadataRules) -> None:
        try:
            changes = changes_in(collection, read_sheet(path, path.name), rules)
        except InputError as error:
            raise CommandError(f"{path}: {error}.") from error
        if faulty := [change for change in changes if change.fault]:
            is_ambiguous = any(change.is_ambiguous for change in faulty)
            advice = " Say which with --dates." if is_ambiguous else ""
            lines = (f"Line {change.line} of {path}: {change.fault}" for change in faulty[:10])
            raise CommandError("\n".join(lines) + f"{advice}\nNothing was imported.")
        apply_changes(collection, changes)
        self.stdout.write(
            f"{path}: {len(changes):,} rows, {sum(bool(c.recording) for c in changes):,} "
            f"of them for recordings that are here."
        )

    def _preview(self, collection: Collection, paths: list[Path], rules: MetadataRules) -> None:
        for incoming in files_in(paths):
            try:
                airings = (
                    []
                    if is_captions(incoming.name)
                    else airings_of(collection, incoming.name, incoming.path, rules)
                )
                said = " | ".join(map(describe, airings)) or "captions or a script"
            except InputError as error:
                said = str(error)
            self.stdout.write(f"{incoming.name}: {said}")

    def _ingest(
        self,
        collection: Collection,
        incoming_files: list[IncomingFile],
        rules: MetadataRules,
        wait: bool,
    ) -> list[str]:
        batch = Batch(collection, rules, is_backfill=len(incoming_files) > FEW)
        incoming_files = sorted(incoming_files, key=lambda incoming: is_captions(incoming.name))
        for incoming in tqdm(incoming_files, "Copying", unit="file", leave=False, disable=None):
            for upload in ingest_file(batch, incoming):
                if self._track and upload.recording and not is_captions(upload.name):
                    self._choose_track(upload.name, upload.recording)
                self._counts[upload.state] += 1
                if upload.message:
                    stream = self.stderr if upload.state == Upload.State.REFUSED else self.stdout
                    stream.write(f"{upload.name}: {upload.message}")
        failures = wait_until_searchable(collection) if wait else []
        for failure in failures:
            self.stderr.write(failure)
        return failures

    def _choose_track(self, name: str, recording: Recording) -> None:
        try:
            choose_track(recording, self._track or "")
        except InputError as error:
            self.stderr.write(f"{name}: {error}, so its default sound is used.")


def _summary(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {how}" for how, count in counts.items() if count)
