"""The job that embeds each story, so that it can be searched by meaning."""

from collections import defaultdict

from bnsite.archive.models import Collection, Recording, Story
from bnsite.archive.packing import pack_vector
from bnsite.archive.products import Build, Save, changed_stories
from bnsite.jobs.models import Job
from bnsite.search.models import Embedding
from segmentation.embeddings import embed_stories, family_of


def embed(collection: Collection) -> Build:
    return _build


def _build(batch: list[Recording]) -> Save:
    by_family: dict[str, dict[Story, list[str]]] = defaultdict(dict)
    for story, words in changed_stories(Job.Kind.EMBED, batch):
        texts = story.written_title.split() + [word.text for word in words]
        by_family[family_of(story.recording.language)][story] = texts
    embeddings = [
        Embedding(story=story, vector=pack_vector(vector))
        for family, texts in by_family.items()
        for story, vector in zip(texts, embed_stories(list(texts.values()), family), strict=True)
    ]

    def save(recordings: set[int]) -> set[int]:
        own = [one for one in embeddings if one.story.recording_id in recordings]
        Embedding.objects.bulk_create(
            own, update_conflicts=True, unique_fields=["story"], update_fields=["vector"]
        )
        return {one.story.recording_id for one in own}

    return save
