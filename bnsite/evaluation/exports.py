"""A report as a spreadsheet, and as one page that needs no server."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.http import Http404, HttpResponse
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from bnsite.core.downloads import csv_download, text_download
from bnsite.evaluation.models import Comparison
from transcription.scoring.wer import WordErrors

COUNTS = ("substitutions", "deletions", "insertions", "reference_words")
# In the order in which they import one another.
MODULES = ("plots.js", "report/words.js", "report/boundaries.js", "report/page.js")


def report_rows(report: dict[str, Any]) -> Iterator[list[object]]:
    """Yield a report's figures, one a row, ready for a pivot table."""
    yield ["part", "system", "on", "measure", "value"]
    yield ["summary", "", "", "verdict", report["verdict"]]
    yield from (["summary", "", "", "note", note] for note in report["notes"])
    yield from (
        ["settings", "", "", name, report["settings"][name]] for name in ("normaliser", "tolerance")
    )
    for n, system in enumerate(report["systems"]):
        yield from (["words", system["name"], *row] for row in _word_rows(report, n))
    if found := report["segmentation"]:
        for row in found["rows"]:
            text = f"{row['text']} text"
            for name in ("precision", "recall", "f"):
                for size, value in zip(found["tolerances"], row[name], strict=True):
                    yield [
                        "boundaries",
                        row["method"],
                        text,
                        f"{name} at {size:g}{found['unit']}",
                        value,
                    ]
            yield from (
                ["boundaries", row["method"], text, n, row[n]]
                for n in ("pk", "windowdiff", "recordings")
            )
    if found := report.get("speakers"):
        yield from _speaker_rows(found)
    if found := report["retrieval"]:
        names = ["reference", *(system["name"] for system in report["systems"])]
        for name, row in zip(names, [found["reference"], *found["systems"]], strict=True):
            yield from (["retrieval", name, "all", *pair] for pair in row.items())


def report_page(comparison: Comparison) -> str:
    def source(name: str) -> str:
        return Path(str(finders.find(name))).read_text("utf-8")

    # As one script, since a page on disk may not import others.
    own = re.sub(r"(?m)^import .*$|^export ", "", "\n".join(map(source, MODULES)))
    parts = {"styles": source("site.css"), "plotly": source("plotly/plotly.min.js"), "script": own}
    context: dict[str, Any] = {
        k: mark_safe(v.replace("</script", r"<\/script")) for k, v in parts.items()
    }
    return render_to_string(
        "evaluation/exported.html",
        context | {"comparison": comparison, "report": comparison.report},
    )


def _speaker_rows(found: dict[str, Any]) -> Iterator[list[object]]:
    for n, row in enumerate(found["rows"]):
        yield from (["speakers", row["name"], "all", k, v] for k, v in row.items() if k != "name")
        for recording in found["recordings"]:
            title = f"{recording['title']} ({recording['id']})"
            yield from (["speakers", row["name"], title, *p] for p in recording["found"][n].items())


def _word_rows(report: dict[str, Any], number: int) -> Iterator[list[object]]:
    system = report["systems"][number]
    low, high = system["interval"] or (None, None)
    figures = {
        name: system[name] for name in ("wer", *COUNTS, "cer", "ter", "names", "unknown", "speed")
    }
    figures |= {"wer low": low, "wer high": high} | {
        f"wer by {k}": v for k, v in system["weighted"].items()
    }
    yield from (["all", *pair] for pair in figures.items())
    for other, p in zip(report["systems"], report["tests"]["p"][number], strict=True):
        if p is not None:
            yield [other["name"], "p", p]
    for condition, (errors, words) in system["conditions"].items():
        yield [condition, "wer", errors / words if words else None]
    titles = Counter(recording["title"] for recording in report["recordings"])
    for recording, counts in zip(report["recordings"], system["by_recording"], strict=True):
        # A pivot table would add up two that share a title.
        title = recording["title"] + (
            f" ({recording['id']})" if titles[recording["title"]] > 1 else ""
        )
        yield [title, "wer", WordErrors(*counts).rate]
        yield from ([title, *pair] for pair in zip(COUNTS, counts, strict=True))


def report_download(comparison: Comparison, suffix: str) -> HttpResponse:
    """Return a finished report as a CSV, JSON or HTML file. Raises Http404."""
    figures, title = comparison.report, comparison.title
    if not figures or suffix not in ("csv", "json", "html"):
        raise Http404
    if suffix == "csv":
        return csv_download(report_rows(figures), title)
    if suffix == "json":
        return text_download(json.dumps(figures), title, suffix, "application/json")
    return text_download(report_page(comparison), title, suffix, "text/html")
