from datetime import date, time
from pathlib import Path

from django.core.files import File
from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.demo.comparison import add_comparison
from bnsite.demo.models import Removal
from bnsite.ingest.recordings import ingest_recording
from bnsite.language_models.models import Text
from bnsite.workflows.bin import purge
from bnsite.workflows.derived import schedule

MATERIAL = Path(__file__).with_name("material")
DAYS = {"monday": date(2024, 3, 4), "tuesday": date(2024, 3, 5)}
HOURS = {"morning": time(7), "evening": time(18)}


def is_on_offer() -> bool:
    return not Collection.everything.exists() and not Removal.objects.exists()


@transaction.atomic
def load_demo() -> Collection:
    """Take the bulletins and articles in as an admin's uploads would be."""
    glossary = (MATERIAL / "glossary.txt").read_text("utf-8")
    demo = Collection.objects.create(
        name="Demo: Radio Velmora",
        language="en",
        glossary=glossary,
        is_invented=True,
        audience=Collection.Audience.EVERYONE,
    )
    articles = MATERIAL / "articles.jsonl"
    with articles.open("rb") as file:
        stored = File(file, articles.name)
        Text.objects.create(
            collection=demo, language="en", name=articles.name, file=stored, size=stored.size
        )
    recordings = {}
    for path in sorted(MATERIAL.glob("*.opus")):
        day, hour = path.stem.split("-")
        details = {"date": DAYS[day], "time": HOURS[hour], "zone": "UTC"}
        details |= {"channel": "Radio Velmora", "programme": f"{hour.capitalize()} news"}
        recordings[path.stem], _ = ingest_recording(
            demo, f"{day.capitalize()} {hour}.opus", path, details
        )
    add_comparison(demo, recordings, MATERIAL)
    schedule(demo)
    return demo


def remove_demo() -> None:
    with transaction.atomic():
        purge(Collection.everything.filter(is_invented=True))
        Removal.objects.get_or_create()
