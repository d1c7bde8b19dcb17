"""Links between stories and articles, with the real sentence encoder."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from bnsite.jobs.models import Job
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
