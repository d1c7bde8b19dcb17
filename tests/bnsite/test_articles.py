"""Links between stories and articles, with the real sentence encoder."""

import json
from datetime import date
from importlib import import_module

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from bnsite.articles.models import Article
from bnsite.jobs.models import Job
from bnsite.workflows.derived import schedule
from tests.support import media
from tests.support.jobs import drain


def test_a_story_lists_the_articles_on_its_event_and_the_reverse(
    transcribed, admin, journalist, collection
):
    ferry, other, _ = media.stories_in("monday-morning")
    recording = transcribed(ferry, other, date="2024-03-04")
    rows = [
        {"title": title, "date": day, "text": ferry[60:]}
        for title, day in (("This <week>", "2024-03-03"), ("Last year", "2023-03-03"))
    ]
    file = SimpleUploadedFile("a.jsonl", "\n".join(map(json.dumps, rows)).encode())
    admin.post(f"/collections/{collection.pk}/texts/", {"uploads": file, "language": "en"})
    drain(Job.Kind.EMBED, Job.Kind.TRAIN, Job.Kind.ARTICLES)

    first, second = recording.stories.all()
    page = journalist.get(first.get_absolute_url()).text
    assert "This &lt;week&gt;" in page
    assert "Last year" not in page
    assert journalist.get(f"/api/v1/stories/{second.pk}/articles/").json() == []
    (article,) = journalist.get(f"/api/v1/stories/{first.pk}/articles/").json()
    assert [
        story["id"] for story in journalist.get(f"/api/v1/articles/{article['id']}/stories/").json()
    ] == [first.pk]


def test_a_day_is_never_made_up_and_one_that_was_is_taken_back(admin, collection):
    text = media.stories_in("monday-morning")[0]
    written = ["March 2021", "2021", "4 March", "Monday", "18:30", "4 March 2021"]
    rows = "\n".join(json.dumps({"date": day, "text": text}) for day in written)
    file = SimpleUploadedFile("a.jsonl", rows.encode())
    admin.post(f"/collections/{collection.pk}/texts/", {"uploads": file, "language": "en"})
    dates = Article.objects.order_by("number").values_list("date", flat=True)
    drain(Job.Kind.ARTICLES)
    assert list(dates.all()) == [None] * 5 + [date(2021, 3, 4)]

    Article.objects.filter(number=0).update(date=date(2021, 3, 17))
    import_module("bnsite.articles.migrations.0002_read_dates_again").read_again(apps, None)
    schedule(collection)
    drain(Job.Kind.ARTICLES)
    assert list(dates.all()) == [None] * 5 + [date(2021, 3, 4)]
