"""Store every kind of thing that people can, through the API of a site that holds the demo."""

import json
from typing import Any

from tests.support.media import MATERIAL
from tests.support.released import HALF_SENT, SENT, clip
from tests.support.site import Api

DEMO = 1
MONDAY_EVENING, MONDAY_MORNING, TUESDAY_EVENING, TUESDAY_MORNING = 1, 2, 3, 4
BULLETINS = json.loads((MATERIAL / "bulletins.json").read_text("utf-8"))
CAPTIONS = "WEBVTT\n\n00:00.000 --> 00:06.000\nGood evening. The lighthouse has a new keeper.\n"


def correct_words(anna: Api, boris: Api) -> None:
    """Replace, delete, insert and check words, and correct a correction."""

    def correct(person: Api, recording: int, was: str, text: str, checked: bool = False) -> None:
        words = person.get(f"recordings/{recording}/words/")
        texts, count = [word["text"] for word in words], len(was.split())
        at = next(n for n in range(len(texts)) if texts[n : n + count] == was.split())
        stretch = {"start": words[at]["start"], "end": words[at + count - 1]["end"]}
        path = f"recordings/{recording}/corrections/"
        person.post(path, **stretch, was=was, text=text, checked=checked)

    correct(anna, MONDAY_EVENING, "blanket", "quilt")
    correct(boris, MONDAY_EVENING, "quilt", "tarpaulin")
    correct(boris, MONDAY_EVENING, "every primary school", "every school")
    correct(anna, MONDAY_EVENING, "electric", "")
    correct(anna, MONDAY_MORNING, "record number", "record breaking number")
    correct(boris, MONDAY_MORNING, "fresh food", "fresh food", checked=True)
    correct(anna, TUESDAY_MORNING, "Firefighters", "Jüri Õunapuu")


def edit_stories(person: Api) -> None:
    """Split, merge, move, rename and label stories, and take one headline back."""

    def edit(recording: int, place: int, action: str, after: float = 0, **fields: str) -> None:
        story = person.rows(f"stories/?recording={recording}")[place]
        starts = (word["start"] for word in person.get(f"recordings/{recording}/words/"))
        at = next(start for start in starts if start >= story["start"] + after)
        path = f"recordings/{recording}/story-edits/"
        person.post(path, story=story["id"], action=action, at=at, **fields)

    edit(MONDAY_EVENING, 2, "rename", title="The violin in the attic")
    edit(MONDAY_EVENING, 0, "split", after=12)
    edit(MONDAY_EVENING, 1, "rename", title="Work starts in the spring")
    edit(MONDAY_MORNING, 1, "rename", title="Puffins and football")
    edit(MONDAY_MORNING, 2, "merge")
    edit(TUESDAY_EVENING, 1, "move", after=5)
    edit(TUESDAY_EVENING, 2, "label", kind="advert")
    edit(TUESDAY_EVENING, 0, "rename", title="A second thought")
    edit(TUESDAY_EVENING, 0, "rename", title="")
    edit(TUESDAY_MORNING, 0, "label", kind="teaser")
    edit(TUESDAY_MORNING, 0, "rename", title="Floods on the coast")


def label_sounds(admin: Api, person: Api) -> None:
    """Name two voices, and confirm a repeat."""
    person.post(f"recordings/{MONDAY_EVENING}/speakers/", number=2, name="Kristin Vale")
    person.post(f"recordings/{MONDAY_MORNING}/speakers/", number=1, name="Cori Lind")
    admin.post("repeats/", recording=TUESDAY_MORNING, start=45, end=58, kind="advert")


def fill_desk(person: Api) -> None:
    """Keep bookmarks and searches."""
    person.post("bookmarks/", recording=MONDAY_MORNING, time=4.5, list="Ferries")
    person.post("bookmarks/", recording=TUESDAY_EVENING, time=3, list="Ferries")
    person.post("bookmarks/", recording=MONDAY_EVENING, time=50, list="Kultuur")
    person.post("saved-searches/", name="Ferries", parameters=f"q=ferry&collection={DEMO}")
    person.post("saved-searches/", name="Music", parameters="q=violin")


def add_texts(admin: Api) -> None:
    """Extend the glossary, and add generic text, domain text and topics."""
    path = f"collections/{DEMO}/glossary/"
    admin.send("PUT", path, json={"glossary": admin.get(path)["glossary"] + "Jüri Õunapuu\n"})
    generic = "The council met on Friday. The harbour will be dredged in the autumn.\n" * 5
    admin.upload("texts/", {"uploads": ("council.txt", generic)}, language="en")
    draft = {"uploads": ("draft.txt", "The lighthouse keeper has retired.\n" * 5)}
    (text,) = admin.upload("texts/", draft, language="en", collection=DEMO)
    admin.send("DELETE", f"texts/{text['id']}/")
    stories = [story["text"] for own in BULLETINS.values() for story in own]
    rows = [{"text": text, "topic": ("Home", "Away")[n % 2]} for n, text in enumerate(stories)]
    admin.upload("topics/", {"examples": ("t.jsonl", lines(rows))}, language="en", collection=DEMO)


def evaluate(person: Api) -> None:
    """Add references and outside output, leave a draft, and ask for two reports."""
    script = " ".join(story["text"] for story in BULLETINS["monday-evening"])
    files = {"uploads": ("Monday evening.txt", script.replace("violin", "violet"))}
    for system in ("Agency", "Unaccepted"):
        asked = {"collection": DEMO, "purpose": "output", "system": system}
        draft = person.upload("reference-drafts/", files, **asked)
        if system == "Agency":
            person.post(f"reference-drafts/{draft['id']}/accept/")
    reference = person.post("references/", recording=TUESDAY_MORNING, with_stories=True)
    person.send("PATCH", f"references/{reference['id']}/", json={"purpose": "tuning"})
    for title in ("The agency", "A mistake"):
        person.post("comparisons/", collection=DEMO, title=title, outside=["Agency"])


def add_tapes(admin: Api, member: int) -> int:
    """Make a collection for chosen people, with recordings, captions and sheets. Return its id."""
    asked = {"language": "en", "audience": "chosen", "members": [member]}
    tapes = admin.post("collections/", name="Tapes", **asked)["id"]
    for name, bulletin in (("kept", "monday-morning"), ("binned", "tuesday-evening")):
        send(admin, tapes, f"{name}.opus", clip(bulletin))
    captioned = send(admin, tapes, "captioned.opus", clip("monday-evening"))
    admin.send("PUT", f"recordings/{captioned}/captions/", files={"file": ("c.vtt", CAPTIONS)})
    admin.send("PATCH", f"recordings/{captioned}/", json={"title": "Tuletorn", "channel": "ETV"})
    sheet = "File,Date,Channel\nkept.opus,2023-11-20,Radio Velmora\nlater.opus,2023-11-21,ETV\n"
    applied = admin.upload("sheets/", {"file": ("applied.csv", sheet)}, collection=tapes)
    admin.post(f"sheets/{applied['id']}/apply/")
    sheet = "File,Programme\nkept.opus,Breakfast\n"
    admin.upload("sheets/", {"file": ("waiting.csv", sheet)}, collection=tapes)
    admin.upload("uploads/whole/", {"files": ("notes.dat", "Not sound. " * 50)}, collection=tapes)
    return tapes


def add_failures(admin: Api) -> None:
    """Make a collection whose model cannot load, and another that is in the bin."""
    trials = admin.post("collections/", name="Trials", language="en", model="./missing.nemo")
    send(admin, trials["id"], "failed.opus", clip("tuesday-morning"))
    old = admin.post("collections/", name="Old", language="en")
    send(admin, old["id"], "old.opus", clip("tuesday-morning", 20_000))
    admin.drain()
    admin.send("DELETE", f"collections/{old['id']}/")


def leave_unfinished(admin: Api, tapes: int) -> None:
    """With no worker running, bin things, queue recordings and send half of one."""
    (binned,) = admin.rows("recordings/?title__icontains=binned")
    admin.send("DELETE", f"recordings/{binned['id']}/")
    (mistake,) = (row for row in admin.rows("comparisons/") if row["title"] == "A mistake")
    admin.send("DELETE", f"comparisons/{mistake['id']}/")
    queued = send(admin, tapes, "withdrawn.opus", clip("monday-evening", 25_000))
    admin.send("DELETE", f"recordings/{queued}/")
    inbox = admin.post("collections/", name="Inbox", language="en")["id"]
    send(admin, inbox, "waiting.opus", clip("tuesday-morning", 25_000))
    begun = admin.post("uploads/", collection=tapes, name="later.opus", size=len(HALF_SENT))
    admin.send("PUT", f"uploads/{begun['id']}/slice/?offset=0", content=HALF_SENT[:SENT])


def send(admin: Api, collection: int, name: str, content: bytes) -> int:
    """Upload a recording, and return its id."""
    (upload,) = admin.upload("uploads/whole/", {"files": (name, content)}, collection=collection)
    return upload["recording"]


def lines(rows: list[dict[str, Any]]) -> str:
    """Return the rows as JSON Lines."""
    return "".join(f"{json.dumps(row)}\n" for row in rows)
