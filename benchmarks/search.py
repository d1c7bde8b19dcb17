"""Search on a generated archive: over HTTP, against PostgreSQL, and by twenty people at once."""

import os
import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from string import ascii_lowercase

import httpx
import numpy as np
import psycopg

from benchmarks import archive
from benchmarks.common import options
from tests.support.services import postgres
from tests.support.site import Site
from transcription.words import text_of

STORIES, EACH = int(os.environ.get("STORIES", 300_000)), 100
# Nothing was tuned on the queries of this seed.
SEED = int(os.environ.get("SEED", 2))
KEYWORDS = ("one keyword", "two keywords", "a name")
FACETS = ("collection", "channel", "programme", "language", "topic", "month")


def queries(data, seed):
    draw, names = random.Random(seed), archive.invented_names()
    sentences = [re.findall(r"[a-z]+", s.lower()) for a in archive.articles(data) for s in a]
    sentences = [words for words in sentences if len(words) > 12]

    def running(length):
        words = draw.choice(sentences)
        return words[draw.randrange(len(words) - length) :][:length]

    def long_words(count):
        return " ".join(sorted(running(10), key=len)[-count:])

    def misspelt():
        name = draw.choice(names)
        return name[:-2] + draw.choice("aeiouy") + name[-1]

    return {
        "one word": lambda: running(1)[0],
        "one keyword": lambda: long_words(1),
        "a name": lambda: draw.choice(names[:3000]),
        "two keywords": lambda: long_words(2),
        "three running words": lambda: " ".join(running(3)),
        "a misspelt name": misspelt,
        "a sentence with a word that is not there": lambda: " ".join([*running(9), "lighthouse"]),
        "operators": lambda: f"({long_words(1)} OR {long_words(1)[:5]}*) NOT {long_words(1)}",
        "phrase": lambda: f'"{" ".join(running(draw.choice([2, 3, 4])))}"',
    }


@contextmanager
def serving(folder):
    """A site, and a journalist who sees two thirds of it."""
    cookie = archive.cookie_of("journalist")
    with Site(folder, "--no-demo") as site:
        yield site, httpx.Client(base_url=site.address, headers={"Cookie": cookie}, timeout=60)


def milliseconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - began)


def spread(times):
    return "median {:.1f} ms, 95th percentile {:.1f} ms".format(*np.percentile(times, [50, 95]))


def results_page(data, folder):
    with serving(folder) as (_, client):

        def ask(typed):
            client.get("/", params={"q": typed}).raise_for_status()

        for make in [*queries(data, 0).values()] * 10:
            ask(make())
        for kind, make in queries(data, SEED).items():
            print(f"{kind}: {spread([milliseconds(ask, make()) for _ in range(EACH)])}")


def heavy_queries(data, folder):
    """The slowest answer or refusal, and how far the web process grows."""
    common = "the of and to a in is that for it on was he with".split()
    pairs = [f"{a}* {b}*" for a, b in pairwise(ascii_lowercase)]
    heavy = [
        *(f'"{"the " * count}"~99' for count in (12, 120)),
        *(" NEAR/99 ".join(["the"] * count) for count in (2, 12, 41)),
        *(f'"{words}"{slop}' for words in ("* * *", "t* a* s* o* i*") for slop in ("", "~99")),
        f"({' OR '.join(common[:7])}) NEAR/99 ({' OR '.join(common[7:])})",
        " OR ".join(f'"{pair}"' for pair in pairs),
        " OR ".join(f"{letter}*" for letter in ascii_lowercase),
        " ".join(archive.invented_names()[:25]),
    ]
    with serving(folder) as (site, client):
        client.get("/", params={"q": "lighthouse"})
        status = Path(f"/proc/{site.process.pid}/status")
        before = int(re.search(r"VmRSS:\s+(\d+)", status.read_text())[1])
        answers = [client.get("/", params={"q": typed}) for typed in heavy]
        peak = int(re.search(r"VmHWM:\s+(\d+)", status.read_text())[1])
    slowest = max(answer.elapsed.total_seconds() for answer in answers)
    print(
        f"{dict(Counter(answer.status_code for answer in answers))}: {slowest:.2f} s at most, "
        f"{(peak - before) / 1024:.0f} MB more"
    )


def fill_postgres(link):
    """One table, with the facets' columns beside the terms, so that no query needs a join."""
    from bnsite.archive.models import Recording

    columns = f"id int, {' text, '.join(FACETS)} text, speakers text[], names text[]"
    link.execute(f"create table story ({columns}, terms tsvector) with (toast_tuple_target = 8160)")
    link.execute(f"create unlogged table raw ({columns}, words text)")
    whole = Recording.objects.select_related("transcript", "audio_labels").prefetch_related(
        "stories", "speakers"
    )
    with link.cursor().copy("copy raw from stdin") as copy:
        for one in whole.iterator(100):
            for story, words in one.stories_with_words():
                labels = (
                    one.collection_id,
                    one.channel,
                    one.programme,
                    one.language,
                    story.topic,
                    f"{one.date:%Y-%m}",
                )
                speakers = list({str(own) for own in one.speakers_of(words) if own.name})
                copy.write_row([story.pk, *labels, speakers, story.names["people"], text_of(words)])
    link.execute(
        f"insert into story select id, {', '.join(FACETS)}, speakers, names, "
        f"to_tsvector('english', words) from raw"
    )
    link.execute("create index on story using gin (terms)")
    link.execute("vacuum analyze story")


def against_postgres(data, folder):
    """Each side counts, ranks, and gives twenty stories and the same eight facets. No snippets."""
    from bnsite.search.facets import facets
    from bnsite.search.results import Results
    from bnsite.search.scope import Scope, Search

    def ours(typed):
        results = Results(Search(typed), Scope(None))
        return results.matches(20), facets(results)

    counts = ", ".join(
        f"(select json_agg(f) from (select {name}, count(*) from found group by 1 order "
        f"by 2 desc limit 8) f)"
        for name in (*FACETS, "unnest(speakers)", "unnest(names)")
    )
    query = f"""
        with found as materialized (
            select id, ts_rank(terms, q) as rank, {", ".join(FACETS)}, speakers, names
            from story, plainto_tsquery('english', %s) q where terms @@ q)
        select (select count(*) from found), {counts},
            (select json_agg(f) from (select id from found order by rank desc limit 20) f)"""
    settings = "shared_buffers=4GB", "work_mem=256MB", "maintenance_work_mem=1GB", "jit=off"
    with postgres(*settings) as url, psycopg.connect(url, autocommit=True) as link:
        fill_postgres(link)
        sides = ours, lambda typed: link.execute(query, [typed], prepare=False).fetchone()
        totals = np.zeros(2)
        for kind in KEYWORDS:
            make = queries(data, SEED)[kind]
            asked = [make() for _ in range(EACH)]
            # Each query is run twice, and the second is timed, so that both sides are warm.
            mine, theirs = times = np.array(
                [
                    [[milliseconds(side, one) for _ in range(2)][1] for one in asked]
                    for side in sides
                ]
            )
            totals += times.sum(1)
            print(
                f"{kind}: {spread(mine)}; PostgreSQL {spread(theirs)}; "
                f"{theirs.sum() / mine.sum():.1f}x in all"
            )
        print(f"All three: {totals[1] / totals[0]:.1f}x")


def crowd(data, folder):
    """Each asks again after a second or two, while a worker transcribes."""
    from bnsite.archive.models import Collection

    def person(seed):
        makers, draw, times = list(queries(data, seed).values()), random.Random(seed), []
        barrier.wait()
        until = time.monotonic() + 30
        while time.monotonic() < until:
            time.sleep(draw.uniform(1, 2))
            response = client.get("/", params={"q": draw.choice(makers)()})
            times.append((response.status_code, 1000 * response.elapsed.total_seconds()))
        return times

    barrier = threading.Barrier(20)
    with serving(folder) as (site, client), ThreadPoolExecutor(20) as pool:
        client.get("/", params={"q": "lighthouse"})
        site.run(
            "import",
            *data.glob("speech/voa-stories/*.mp3"),
            "--collection",
            "Load",
            "--language",
            "en",
        )
        statuses, times = zip(
            *(one for own in pool.map(person, range(20)) for one in own), strict=True
        )
        done = site.log.read_text().count("Transcription of")
    Collection.objects.filter(name="Load").delete()
    print(
        f"{len(times)} searches, {sum(s != 200 for s in statuses)} errors, "
        f"{spread(times)}; {done} recordings done"
    )


PARTS = {"page": results_page, "heavy": heavy_queries, "postgres": against_postgres, "crowd": crowd}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    prepared = archive.prepared(chosen.data, STORIES)
    for part in chosen.only:
        PARTS[part](chosen.data, prepared)
