import random

from segmentation.embeddings import embed_stories
from segmentation.topics.general import general_topics
from segmentation.topics.learnt import TopicModel, learn_topics


def test_general_topics_need_no_examples():
    texts = [
        "The striker scored twice as United won the cup final.",
        "Snow and gales are expected tonight.",
    ]

    found = general_topics(embed_stories([text.split() for text in texts], "english"), "english")

    assert found == ["sport", "weather"]


def test_trained_weights_discount_a_word_that_misleads(english):
    draw = random.Random(0)

    def text(topic):
        # One text in eight goes on and on about something that belongs to the other topic.
        aside = topic if draw.random() > 1 / 8 else 1 - topic
        return " ".join([f"sure{topic}", *[f"loud{aside}"] * 12, *draw.choices("abcdef", k=5)])

    labels = [n % 2 for n in range(400)]
    texts, names = list(map(text, labels)), list(map(str, labels))

    def errors(model):
        return sum(
            a != b for a, b in zip(model.topics_of(texts[300:], english), names[300:], strict=True)
        )

    trained = TopicModel.unpack(learn_topics(texts[:300], names[:300], english).pack())
    assert errors(trained) == 0 < errors(learn_topics(texts[:300], names[:300], english, steps=0))
    assert trained.topics_of(["unheard"], english) == [""]
