from datetime import date, time
from pathlib import Path

from django.core.files import File
from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.demo.evaluating import add_comparison
from bnsite.demo.models import Removal
from bnsite.language_models.models import Text
from bnsite.language_models.store import sweep_scratch
from bnsite.pipeline.intake import take_in

MATERIAL = Path(__file__).with_name("material")
DAYS = {"monday": date(2024, 3, 4), "tuesday": date(2024, 3, 5)}
HOURS = {"morning": time(7), "evening": time(18)}


def is_on_offer() -> bool:
    return not Collection.objects.exists() and not Removal.objects.exists()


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
        with path.open("rb") as file:
            day, hour = path.stem.split("-")
            stored = File(file, f"{day.capitalize()} {hour}.opus")
            about = {
                "channel": "Radio Velmora",
                "programme": f"{hour.capitalize()} news",
                "zone": "UTC",
            }
            recordings[path.stem] = take_in(
                demo, stored, path, date=DAYS[day], time=HOURS[hour], **about
            )
    add_comparison(demo, recordings, MATERIAL)
    return demo


def remove_demo() -> None:
    with transaction.atomic():
        Collection.objects.filter(is_invented=True).delete()
        Removal.objects.get_or_create()
    sweep_scratch()
