"""A recording, or one of its stories, in the shape that `bnsite.formats` writes."""

from bnsite.archive.models import Recording, Story
from bnsite.formats import Result
from segmentation.stories import Story as PlainStory
from transcription.words import Hypothesis, text_of, untimed


def result_of(recording: Recording, stories: list[tuple[Story, Hypothesis]]) -> Result:
    assert recording.transcript
    words: Hypothesis = []
    plain = []
    for story, own in stories:
        own = untimed(text_of(own)) if recording.is_text else own
        sure = 1 if story.confidence is None else story.confidence
        plain.append(PlainStory(story.title, own[0].start, own[-1].end, len(words), len(own), sure))
        words += own
    made = recording.transcript
    return Result(
        recording.title.replace("/", "-"), recording.language, made.model, made.system, words, plain
    )
