"""Decode each story again, with a model of the articles that are nearest to it mixed in."""

from bisect import bisect_right
from itertools import accumulate, groupby

from transcription.lm.training import word_model
from transcription.recognisers.output import WordPath, texts_of, words_of
from transcription.systems.evidence import Evidence
from transcription.systems.trigram_oov import rescore
from transcription.words import Hypothesis

TOPIC_SHARE = 0.2


def topic(evidence: Evidence) -> list[Hypothesis]:
    """Run trigram-oov, and then again for each story with its nearest articles mixed in."""
    knowledge = evidence.knowledge
    assert knowledge.domain
    paths = rescore(evidence, knowledge.scorer)
    # An ARPA file has no articles.
    for story in _stories(evidence, paths) if knowledge.domain.facts["is_text"] else ():
        said = " ".join(text for path in paths[story] for text in texts_of(path))
        if nearest := knowledge.domain.related.nearest(knowledge.language.spoken_words(said)):
            words = word_model(knowledge.domain.corpus.select(nearest))
            scorer = knowledge.scorer.with_topic(words, TOPIC_SHARE)
            paths[story] = rescore(evidence.part(story), scorer)
    return list(map(words_of, paths))


def _stories(evidence: Evidence, paths: list[WordPath]) -> list[slice]:
    """Group the outputs by story. Each belongs to the story that has its middle word."""
    placed = [
        output.timeline.place(words_of(path))
        for output, path in zip(evidence.outputs, paths, strict=True)
    ]
    starts = evidence.knowledge.story_starts([word for words in placed for word in words])
    ends = accumulate(map(len, placed))
    stories = [
        bisect_right(starts, end - len(own) / 2) for end, own in zip(ends, placed, strict=True)
    ]
    runs = (list(run) for _, run in groupby(range(len(stories)), stories.__getitem__))
    return [slice(run[0], run[-1] + 1) for run in runs]
