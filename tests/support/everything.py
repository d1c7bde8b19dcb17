"""An archive with one of everything, and the address of each route in it."""

import re

from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from bnsite.accounts.models import issue_token
from bnsite.archive.models import AudioLabels, Collection, Correction, Story
from bnsite.articles.models import Article
from bnsite.desk.bookmarks import add_bookmark
from bnsite.desk.searches import save_search
from bnsite.evaluation.models import BoundaryList, Comparison, Draft, Output, Reference, TurnList
from bnsite.ingest.models import Sheet, Upload
from bnsite.jobs.models import Job
from bnsite.language_models.models import Text
from bnsite.search import index
from bnsite.workflows.derived import schedule
from tests.support.jobs import drain
from transcription.formats.scripts import Script, Utterance

SECRET = "Zanzibar"
# What each route's id is of, by the start of its path.
OWNERS = {
    "collections|api/v1/file-names": "collection",
    "recordings": "recording",
    "stories": "story",
    "reports|comparisons": "comparison",
    "references/drafts|reference-drafts": "draft",
    "references": "reference",
    "outputs": "output",
    "boundaries": "boundaries",
    "speaker-turns": "turns",
    "desk/lists|bookmark-lists": "list",
    "desk/bookmarks|bookmarks": "bookmark",
    "desk/searches|saved-searches": "saved",
    "account/tokens|tokens": "token",
    "people|users": "member",
    "jobs": "job",
    "uploads": "upload",
    "sheets": "sheet",
    "texts": "text",
    "bin": "recording",
    "articles": "article",
    "repeats": "repeat",
    "topics": "topics",
}


def one_of_everything(transcribed):
    """One of everything, all in a collection for chosen people, and all with the secret word.

    Returns the id of each.
    """
    member = User.objects.create_user("member")
    collection = Collection.objects.create(
        name=SECRET, audience="chosen", language="en", glossary=SECRET
    )
    collection.members.add(member)
    about = {"title": SECRET, "channel": SECRET, "programme": SECRET, "date": "2024-03-04"}
    recording = transcribed(f"A storm hit {SECRET}.", into=collection, **about)
    transcribed("A storm hit the coast.", date="2024-03-04")
    Story.objects.filter(recording=recording).update(names={"places": [SECRET]})
    Correction.objects.create(recording=recording, start=3, end=4, text=SECRET)
    stored = Script("", "txt", [Utterance([SECRET])]).to_json()
    rows = {
        "reference": Reference.objects.create(recording=recording, stored=stored),
        "output": Output.objects.create(recording=recording, system=SECRET, stored=stored),
        "boundaries": BoundaryList.objects.create(
            recording=recording, unit="s", places=[], made_from=SECRET
        ),
        "turns": TurnList.objects.create(recording=recording, turns=[[0, 4, SECRET]]),
        "comparison": Comparison.objects.create(
            collection=collection, title=SECRET, plan={"outside": [SECRET]}
        ),
        "draft": Draft.objects.create(collection=collection, system=SECRET, items=[]),
        "text": Text.objects.create(
            collection=collection,
            language="en",
            name=SECRET,
            file=ContentFile(f"A storm hit {SECRET}. " * 9, "a.txt"),
            size=8,
        ),
        "upload": Upload.objects.create(
            collection=collection, name=SECRET, size=1, state="duplicate", message=SECRET
        ),
        "sheet": Sheet.objects.create(collection=collection, name=SECRET, rows=[]),
        "bookmark": (mark := add_bookmark(member, recording, 0, SECRET)),
        "saved": save_search(member, f"q={SECRET}"),
        "token": issue_token(member.pk, SECRET)[0],
    }
    AudioLabels.objects.create(
        recording=recording, stretches=[], turns=[[0, 4, 1]], voice_model="a"
    )
    recording.speakers.create(number=1, name=SECRET, is_confirmed=True)
    repeat = collection.repeats.create(length=1)
    repeat.spots.create(recording=recording, start=0, end=1)
    schedule(collection)
    drain()
    index.catch_up()
    rows |= {
        "repeat": repeat,
        "topics": collection.topics.create(language="en", name=SECRET, counts={SECRET: 5}),
        "article": Article.objects.get(),
        "member": member,
        "collection": collection,
        "recording": recording,
        "story": recording.stories.get(),
    }
    return {
        name: row.pk
        for name, row in (rows | {"list": mark.list, "job": Job.objects.first()}).items()
    }


def address(route, ids):
    own = next(
        (name for starts, name in OWNERS.items() if re.match(f"/(api/v1/)?({starts})/", route)),
        "job",
    )
    values = {
        "pk": ids[own],
        "recording": ids["recording"],
        "kind": "recordings",
        "suffix": "json",
        "secret": "x",
    }
    return re.sub(r"<\w+:(\w+)>", lambda part: str(values[part[1]]), route)
