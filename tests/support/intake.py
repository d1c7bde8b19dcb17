"""Small files to take in, spreadsheets about them, and what a collection then holds."""

import io
import wave

from django.core.files.uploadedfile import SimpleUploadedFile

from bnsite.ingest.details import BLANK, describe


def sound(mark, seconds=1):
    """Its bytes differ with the mark."""
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(mark.encode().ljust(16_000 * seconds, b"\0"))
    return content.getvalue()


def srt(text):
    return f"1\n00:00:00,100 --> 00:00:00,900\n{text}\n"


def archive(collection):
    """Return each recording's sound, captions and details."""
    return sorted(
        (
            one.original.read()[44:].rstrip(b"\0").decode() if one.original else "",
            one.captions.script.text if hasattr(one, "captions") else "",
            describe(vars(one)),
        )
        for one in collection.recordings.all()
    )


def add_sheet(admin, collection, text):
    file = SimpleUploadedFile("list.csv", text.encode())
    return admin.post("/api/v1/sheets/", {"collection": collection.pk, "file": file}).json()["id"]


def apply_sheet(admin, collection, text):
    """Apply a spreadsheet, and check that it did what its preview said, and nothing else."""

    def shown():
        rows = collection.recordings.values("pk", *BLANK)
        return {row["pk"]: {describe(row), describe(row | {"title": ""})} for row in rows}

    address = f"/api/v1/sheets/{add_sheet(admin, collection, text)}/"
    before, preview = shown(), admin.get(f"{address}preview/")
    assert shown() == before
    assert admin.post(f"{address}apply/", {"previewed": preview["Plan"]}).status_code == 200
    after = shown()
    here = [row for row in preview.json() if row["before"] or row["is_another_airing"]]
    promised = {one for row in here for one in row["after"].split(" | ")}
    assert promised <= set().union(*after.values())
    assert all(own & promised for pk, own in after.items() if own != before.get(pk))
    return preview.json()
