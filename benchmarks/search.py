"""Time the results page over HTTP, on a generated archive of 100,000 stories."""

import http.client
import os
import random
import re
import sys
import time
from urllib.parse import urlencode, urlsplit

import django
import numpy as np

from benchmarks import archive
from benchmarks.common import options
from tests.support.site import Site
from transcription.cache import cache_root

STORIES, EACH = 100_000, 200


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
        "two keywords": lambda: long_words(2),
        "three running words": lambda: " ".join(running(3)),
        "a misspelt name": misspelt,
        "a sentence with a word that is not there": lambda: " ".join([*running(9), "lighthouse"]),
        "operators": lambda: f"({long_words(1)} OR {long_words(1)[:5]}*) NOT {long_words(1)}",
        "phrase": lambda: f'"{" ".join(running(draw.choice([2, 3, 4])))}"',
    }


def prepared(data):
    """The archive's folder, and the cookie of a journalist who sees two thirds of it."""
    folder = cache_root() / "benchmarks" / f"archive-{STORIES}"
    os.environ.update(BNSITE_DATA=str(folder / "data"), DJANGO_SETTINGS_MODULE="bnsite.settings")
    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    from bnsite.archive.models import Collection
    from bnsite.management.base import migrate
    from bnsite.search import index

    migrate()
    if not Collection.objects.exists():
        archive.build(data, STORIES)
    began = time.perf_counter()
    index.catch_up()
    print(f"{index.searcher().num_docs:,} stories, indexed in {time.perf_counter() - began:.0f} s")
    client = Client()
    client.force_login(User.objects.get_or_create(username="journalist")[0])
    return folder, client.cookies.output(attrs=[], header="", sep=";").strip()


def main():
    data = options(__doc__).data
    folder, cookie = prepared(data)
    with Site(folder, "--no-demo") as site:
        connection = http.client.HTTPConnection(urlsplit(site.address).netloc)

        def milliseconds(typed):
            began = time.perf_counter()
            connection.request("GET", f"/?{urlencode({'q': typed})}", headers={"Cookie": cookie})
            response = connection.getresponse()
            response.read()
            if response.status != 200:
                sys.exit(f"{typed}: status {response.status}")
            return 1000 * (time.perf_counter() - began)

        for make in [*queries(data, 0).values()] * 10:
            milliseconds(make())
        for kind, make in queries(data, int(os.environ.get("SEED", 2))).items():
            median, high = np.percentile([milliseconds(make()) for _ in range(EACH)], [50, 95])
            print(f"{kind}: median {median:.0f} ms, 95th percentile {high:.0f} ms")


if __name__ == "__main__":
    main()
