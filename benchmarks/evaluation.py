"""Agreement with sclite, a three-hour transcript, and a report on 100 hours and 8 systems."""

import json
import os
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import archive
from benchmarks.common import options, run

EVALUATE = (sys.executable, "-m", "bnsite", "evaluate", "wer")
HOURS, WORDS_AN_HOUR = 100, 10_000
JIWER = "import jiwer, sys; print(jiwer.process_words(*(open(p).read() for p in sys.argv[1:])).wer)"


def misheard(words, rate, draw):
    def heard(word):
        return (
            [word] if draw.random() > rate else draw.choices(words, k=draw.choice([0, 1, 1, 1, 2]))
        )

    return [own for word in words for own in heard(word)]


def news(data, count):
    words = [
        word
        for article in archive.articles(data)
        for sentence in article
        for word in sentence.split()
    ]
    return (words * (1 + count // len(words)))[:count]


def sclite(data):
    folder = data / "formats/sctk"
    for reference, hypothesis, kinds in (
        ("csrnab.ref", "csrnab.hyp", ("trn", "trn", "-i", "wsj")),
        ("tests.ref", "tests.hyp", ("trn", "trn", "-i", "spu_id")),
        ("lvc_ref.stm", "lvc_hyp.ctm", ("stm", "ctm")),
    ):
        ours = run(
            *EVALUATE,
            folder / reference,
            folder / hypothesis,
            "--normaliser",
            "none",
            "--format",
            "json",
        )
        theirs = run(
            "sctk",
            "sclite",
            "-r",
            folder / reference,
            kinds[0],
            "-h",
            folder / hypothesis,
            *kinds[1:],
            "-D",
            "-o",
            "rsum",
            "stdout",
        )
        _, words, _, *errors = map(
            int, re.findall(r"\d+", re.search(r"Sum .*", theirs.output)[0])[:6]
        )
        print(
            f"{reference}: bnsite {list(json.loads(ours.output).values())[:4]}, sclite "
            f"{[*errors, words]}"
        )


def long(data):
    words, draw = news(data, 3 * WORDS_AN_HOUR), random.Random(0)
    for rate in (0.1, 0.4, 1):
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, "ref.txt"), Path(folder, "hyp.txt")]
            for file, own in zip(files, (words, misheard(words, rate, draw)), strict=True):
                file.write_text(" ".join(own))
            commands = {
                "bnsite, no normaliser": (*EVALUATE, *files, "--normaliser", "none"),
                "bnsite, English normaliser": (*EVALUATE, *files),
                "jiwer, plain edit distance": (sys.executable, "-c", JIWER, *files),
            }
            for name, command in commands.items():
                best = sorted((run(*command) for _ in range(3)), key=lambda one: one.seconds)[1]
                print(
                    f"{rate:.0%} of words changed, {name}: {best.seconds:.2f} s, "
                    f"{best.megabytes:.0f} MB"
                )


def report(data):
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BNSITE_DATA=f"{folder}/data", DJANGO_SETTINGS_MODULE="bnsite.settings")
        recording = _compare(data)
        _open(Path(folder), recording)


def _compare(data):
    import django

    django.setup()
    from bnsite.archive.models import Collection, Recording
    from bnsite.archive.packing import pack_words
    from bnsite.evaluation.models import Output, Reference
    from bnsite.evaluation.plan import Plan, request_comparison
    from bnsite.upkeep.schema import migrate
    from bnsite.workflows.tasks import work
    from transcription.formats.scripts import Script, Utterance
    from transcription.words import Word

    def stored(words):
        return Script("", "txt", [Utterance([" ".join(words)])]).to_json()

    migrate()
    collection, draw = Collection.objects.create(name="News", language="en"), random.Random(0)
    words, names = news(data, HOURS * WORDS_AN_HOUR), [f"System {n}" for n in range(8)]
    for first in range(0, len(words), WORDS_AN_HOUR // 2):
        own = words[first : first + WORDS_AN_HOUR // 2]
        recording = Recording.objects.create(
            collection=collection, title=f"Bulletin {first}", original="absent.mp3", duration=1800
        )
        heard = misheard(own, 0.1, draw)
        step = 1800 / len(heard)
        timed = [Word(text, n * step, (n + 1) * step, 1) for n, text in enumerate(heard)]
        recording.transcript = recording.transcripts.create(
            words=pack_words(timed), language="en", settings={}
        )
        recording.save()
        Reference.objects.create(recording=recording, stored=stored(own))
        for n, name in enumerate(names):
            Output.objects.create(
                recording=recording, system=name, stored=stored(misheard(own, 0.05 + n / 50, draw))
            )
    request_comparison(collection, "Eight", Plan(outside=names))
    began = time.perf_counter()
    work()
    print(f"Scoring 100 hours by 8 systems: {time.perf_counter() - began:.0f} s")
    return recording.pk


def _open(folder, recording):
    from playwright.sync_api import sync_playwright

    from tests.support.site import Site

    with Site(folder, "--no-demo") as site, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for address, sign in (
            ("/reports/1/", "[data-chart=wer] .point"),
            (f"/reports/1/recordings/{recording}/", ".aligned button"),
        ):
            seconds = []
            for _ in range(5):
                # A new profile each time, so that nothing is in the browser's cache.
                page = browser.new_page(base_url=site.address)
                site.log_in(page)
                began = time.perf_counter()
                page.goto(address)
                page.wait_for_selector(sign)
                seconds.append(time.perf_counter() - began)
                page.close()
            print(f"{address} drawn in {statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    parts = {"sclite": sclite, "long": long, "report": report}
    asked = options(__doc__, parts)
    for part in asked.only:
        parts[part](asked.data)
