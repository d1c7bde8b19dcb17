from argparse import ArgumentParser
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import transaction
from django.db.models import QuerySet
from tqdm import tqdm

from bnsite.archive.forms import NewCollectionForm
from bnsite.archive.models import Collection, Recording
from bnsite.core.dates import ORDERS
from bnsite.core.forms import error_text
from bnsite.ingest.airings import Airing
from bnsite.ingest.batches import FEW, STORY_SUFFIXES, Batch
from bnsite.ingest.caption_names import is_captions
from bnsite.ingest.details import MetadataRules, describe
from bnsite.ingest.files import take_offers
from bnsite.ingest.folders import files_in, watch
from bnsite.ingest.forms import ImportForm
from bnsite.ingest.locking import lock_intake
from bnsite.ingest.models import Upload
from bnsite.ingest.offers import IncomingFile, Offer, names_in, read_files
from bnsite.ingest.plans import plan_sheet
from bnsite.ingest.sheets import SUFFIXES, read_sheet
from bnsite.ingest.texts import check_texts, import_texts, summary
from bnsite.management.base import SiteCommand, find_collection
from bnsite.recognition.costs import costs_of
from bnsite.recognition.fallbacks import set_quality
from bnsite.workflows.derived import schedule
from bnsite.workflows.tracks import choose_track
from bnsite.workflows.waiting import wait_until_searchable
from transcription.errors import InputError
from transcription.languages.names import language_code
from transcription.recognisers.quality import Quality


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
            "--quality",
            choices=[quality.value for quality in Quality],
            help="that the collection is transcribed at from now on (default: as it is, or fast)",
        )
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
        texts = [p for p in paths if p.is_file() and p.suffix.lower() in STORY_SUFFIXES]
        media = [path for path in paths if path not in sheets + texts]
        collection, files = self._collection(options), list(files_in(media))
        rules = MetadataRules.of(collection, **form.cleaned_data)
        # A dry run reads the files first, so that the site is not kept from writing meanwhile.
        dry_run = Batch(collection, rules, is_dry_run=True)
        offers = list(read_files(dry_run, files)) if options["dry_run"] else []
        # A watched folder passes over the files that it has taken before.
        coming = [name for file in files if not options["watch"] for name in names_in(file)]
        with transaction.atomic():
            if not collection.pk:
                collection.save()
            if options["quality"]:
                self._set_quality(collection, Quality(options["quality"]))
            for path in sheets:
                self._apply_sheet(collection, path, rules, coming)
            if options["dry_run"]:
                self._preview(offers)
                for path in texts:
                    check_texts(collection, path, rules.order, None, may_update=True)
                    self.stdout.write(f"{path}: stories that can be imported")
                transaction.set_rollback(True)
                return
        for path in texts:
            counts = import_texts(collection, path, rules.order, may_update=True)
            schedule(collection)
            self.stdout.write(f"{path}: {summary(counts)}.")

        self._counts: Counter[str] = Counter()
        self._track: str | None = options["track"]
        if options["watch"]:
            with suppress(KeyboardInterrupt):
                for incoming_files in watch(collection, media, options["settle"]):
                    self._ingest(collection, incoming_files, rules, options["wait"])
            return
        failures = self._ingest(collection, files, rules, options["wait"])
        if media:
            self.stdout.write(f"{summary(self._counts) or 'No files'}.")
        if failures or self._counts[Upload.State.REFUSED]:
            raise CommandError(
                "Not everything could be taken. The site's Jobs page lists the rest."
            )

    def _collection(self, options: dict[str, Any]) -> Collection:
        """Return the collection of that name, or a new one that is not saved yet."""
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
        created: Collection = form.instance
        return created

    def _set_quality(self, collection: Collection, quality: Quality) -> None:
        if collection.model:
            raise CommandError(
                f"{collection} has its own model, {collection.model}, which overrides a quality. "
                "Change that in its settings, or leave out --quality."
            )
        set_quality(collection, quality)
        (cost,) = (cost for cost in costs_of(collection) if cost.quality == quality)
        self.stdout.write(f"Quality of {collection}, from now on: {quality}. Time: {cost}.")

    def _apply_sheet(
        self, collection: Collection, path: Path, rules: MetadataRules, coming: list[str]
    ) -> None:
        try:
            cells = read_sheet(path, path.name)
        except InputError as error:
            raise CommandError(f"{path}: {error}.") from error
        lock_intake(collection)
        plan = plan_sheet(collection, cells, rules, coming)
        if faulty := [change for change in plan.changes if change.fault]:
            advice = " Say which with --dates." if plan.doubt else ""
            lines = (f"Line {change.line} of {path}: {change.fault}" for change in faulty[:10])
            raise CommandError("\n".join(lines) + f"{advice}\nNothing was imported.")
        self.stdout.write(
            f"{path}: {len(plan.changes):,} rows, {plan.apply():,} of them for recordings that "
            f"are here."
        )

    def _preview(self, offers: list[Offer]) -> None:
        """Take the files in as an import would, and say what became of each."""
        for upload in take_offers(offers):
            said = [upload.message] if upload.message else []
            if upload.recording and is_captions(upload.name):
                said.append(f"Captions or a script, for “{upload.recording}”")
            elif upload.recording:
                said.append(" | ".join(map(_described, _airings_of(upload.recording))))
            self.stdout.write(f"{upload.name}: {' '.join(said)}")

    def _ingest(
        self,
        collection: Collection,
        incoming_files: list[IncomingFile],
        rules: MetadataRules,
        wait: bool,
    ) -> list[str]:
        batch = Batch(collection, rules, is_backfill=len(incoming_files) > FEW)
        uploads = take_offers(read_files(batch, incoming_files))
        total = len(incoming_files)
        for upload in tqdm(uploads, "Copying", total, unit="file", leave=False, disable=None):
            if self._track and upload.recording and not is_captions(upload.name):
                self._choose_track(upload.name, upload.recording)
            self._counts[upload.state] += 1
            if upload.message:
                stream = self.stderr if upload.state == Upload.State.REFUSED else self.stdout
                stream.write(f"{upload.name}: {upload.message}")
        schedule(collection)
        failures = wait_until_searchable(collection) if wait else []
        for failure in failures:
            self.stderr.write(failure)
        return failures

    def _choose_track(self, name: str, recording: Recording) -> None:
        try:
            for airing in _airings_of(recording):
                choose_track(airing, self._track or "")
        except InputError as error:
            self.stderr.write(f"{name}: {error}, so its default sound is used.")


def _airings_of(recording: Recording) -> QuerySet[Recording]:
    same = Recording.objects.filter(collection=recording.collection, checksum=recording.checksum)
    return same.filter(filename=recording.filename).order_by("pk")


def _described(recording: Recording) -> str:
    """Its title is left out where that is only the file's name."""
    details = Airing.of(recording).details
    return describe(details | {"title": ""} if details["title"] in recording.filename else details)
