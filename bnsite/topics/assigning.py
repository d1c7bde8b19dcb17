"""Train a collection's topics, and give each of its stories one."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from django.db import transaction
from django.db.models import Case, Value, When

from bnsite.archive.models import Collection, Recording, Story
from bnsite.archive.packing import unpack_vectors
from bnsite.search.models import log_changes
from bnsite.storage import local_copy
from bnsite.topics.examples import read_examples
from bnsite.topics.models import Topics
from segmentation.embeddings import family_of
from segmentation.kinds import Kind
from segmentation.topics.general import general_topics
from segmentation.topics.learnt import TopicModel, learn_topics
from transcription.languages import get_language
from transcription.words import text_of

STORIES_AT_ONCE = 1000
# One example in this many is held out, to tell the accuracy.
HELD_OUT = 5


def train(topics: Topics) -> None:
    with local_copy(topics.examples) as path:
        texts, labels = (np.array(own, object) for own in read_examples(path, topics.name))
    language = get_language(topics.language)
    order = np.argsort(labels, kind="stable")
    tested, known = order[::HELD_OUT], np.delete(order, np.s_[::HELD_OUT])
    trial = learn_topics(texts[known].tolist(), labels[known].tolist(), language)
    accuracy = np.mean(trial.topics_of(texts[tested].tolist(), language) == labels[tested])
    model = learn_topics(texts.tolist(), labels.tolist(), language)
    with transaction.atomic():
        Topics.objects.filter(pk=topics.pk).update(model=model.pack(), accuracy=accuracy)
        topics.forget()


def assign_topics(collection: Collection) -> Iterator[None]:
    """To the stories that have a vector and no topic yet. Yields after each batch."""
    waiting = Story.objects.filter(recording__collection=collection, topic=None).exclude(
        meaning=None
    )
    columns = "pk", "recording", "recording__language", "meaning__vector"
    while batch := list(waiting.order_by("-pk").values_list(*columns)[:STORIES_AT_ONCE]):
        trained = dict(collection.topics.exclude(model=None).values_list("language", "model"))
        by_topic = defaultdict(list)
        for code in {row[2] for row in batch}:
            ids, recordings, _, vectors = zip(
                *(row for row in batch if row[2] == code), strict=True
            )
            if code in trained:
                texts = _texts_in(recordings)
                found = TopicModel.unpack(trained[code] or b"").topics_of(
                    [texts.get(pk, "") for pk in ids], get_language(code)
                )
            else:
                found = general_topics(unpack_vectors(vectors), family_of(code))
            for pk, topic in zip(ids, found, strict=True):
                by_topic[topic].append(pk)
        with transaction.atomic():
            for topic, own in by_topic.items():
                Story.objects.filter(pk__in=own).update(
                    topic=Case(When(kind=Kind.STORY, then=Value(topic)), default=Value(""))
                )
            log_changes({row[1] for row in batch})
        yield


def _texts_in(recordings: tuple[int, ...]) -> dict[int, str]:
    own = Recording.everything.filter(pk__in=recordings).select_related("transcript")
    return {
        story.pk: f"{story.title * story.is_renamed} {text_of(words)}"
        for recording in own.prefetch_related("stories", "corrections")
        for story, words in recording.stories_with_words()
    }
