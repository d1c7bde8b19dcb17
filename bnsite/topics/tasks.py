"""The job that learns a collection's topics, and gives each of its stories one."""

import numpy as np
from django.db.models import prefetch_related_objects

from bnsite.archive.models import Collection, Recording, Story
from bnsite.archive.packing import unpack_vectors
from bnsite.archive.products import Build, Save, stories_with_words
from bnsite.core.storage import local_copy
from bnsite.jobs.attempt import Attempt
from bnsite.search.models import Embedding
from bnsite.topics.examples import read_examples
from bnsite.topics.models import Topics
from segmentation.embeddings import family_of
from segmentation.topics.general import general_topics
from segmentation.topics.learnt import TopicModel, learn_topics
from transcription.languages import get_language
from transcription.words import text_of

# One example in this many is held out, to tell the accuracy.
HELD_OUT = 5


def learn_new_topics(attempt: Attempt) -> None:
    for untrained in Topics.objects.filter(collection=attempt.job.collection_id, model=None):
        attempt.report("Learning the topics")
        _train(untrained)


def _train(topics: Topics) -> None:
    with local_copy(topics.examples) as path:
        texts, labels = (np.array(own, object) for own in read_examples(path, topics.name))
    language = get_language(topics.language)
    order = np.argsort(labels, kind="stable")
    tested, known = order[::HELD_OUT], np.delete(order, np.s_[::HELD_OUT])
    trial = learn_topics(texts[known].tolist(), labels[known].tolist(), language)
    accuracy = np.mean(trial.topics_of(texts[tested].tolist(), language) == labels[tested])
    model = learn_topics(texts.tolist(), labels.tolist(), language)
    Topics.objects.filter(pk=topics.pk).update(model=model.pack(), accuracy=accuracy)


def assign_topics(collection: Collection) -> Build:
    sets = collection.topics.all()
    trained = {own.language: TopicModel.unpack(own.model) for own in sets if own.model}

    def build(batch: list[Recording]) -> Save:
        prefetch_related_objects(batch, "stories")
        topics: dict[Story, str] = {story: "" for one in batch for story in one.stories.all()}
        for code in {recording.language for recording in batch}:
            own = [recording for recording in batch if recording.language == code]
            topics |= _learnt(own, trained[code]) if code in trained else _general(own)

        def save(recordings: set[int]) -> set[int]:
            changed = [
                story
                for story, topic in topics.items()
                if story.recording_id in recordings and story.topic != topic
            ]
            for topic in {topics[story] for story in changed}:
                ids = [story.pk for story in changed if topics[story] == topic]
                Story.objects.filter(pk__in=ids).update(topic=topic)
            return {story.recording_id for story in changed}

        return save

    return build


def _learnt(recordings: list[Recording], model: TopicModel) -> dict[Story, str]:
    texts = {
        story: f"{story.written_title} {text_of(words)}"
        for story, words in stories_with_words(recordings)
        if story.is_news
    }
    language = get_language(recordings[0].language)
    found = model.topics_of(list(texts.values()), language) if texts else []
    return dict(zip(texts, found, strict=True))


def _general(recordings: list[Recording]) -> dict[Story, str]:
    embeddings = Embedding.objects.filter(story__recording__in=recordings)
    vectors = dict(embeddings.values_list("story", "vector"))
    news = [s for one in recordings for s in one.stories.all() if s.is_news and s.pk in vectors]
    family = family_of(recordings[0].language)
    found = general_topics(unpack_vectors(vectors[s.pk] for s in news), family) if news else []
    return dict(zip(news, found, strict=True))
