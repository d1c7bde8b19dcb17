"""A recording, or one of its stories, in the shape that `bnsite.core.formats` writes."""

from bnsite.archive.models import Recording, Story
from bnsite.core.formats import Result
from segmentation.kinds import Kind
from segmentation.stories import Story as PlainStory
from transcription.words import Hypothesis, text_of, untimed


def result_of(recording: Recording, stories: list[tuple[Story, Hypothesis]]) -> Result:
    assert recording.transcript
    words: Hypothesis = []
    plain = []
    speakers: list[str] = []
    for story, own in stories:
        speakers += map(str, recording.speakers_of(own))
        own = own if recording.has_times else untimed(text_of(own))
        sure = 1 if story.confidence is None else story.confidence
        plain.append(
            PlainStory(
                story.title, own[0].start, own[-1].end, len(words), len(own), sure, Kind(story.kind)
            )
        )
        words += own
    made, gaps = recording.transcript, recording.gaps
    if stories:
        gaps = [gap for own in recording.gaps_in([story for story, _ in stories]) for gap in own]
    return Result(
        recording.title.replace("/", "-"),
        recording.language,
        made.model,
        made.system,
        words,
        plain,
        speakers,
        gaps=gaps,
        notices=[recording.flaw] if recording.flaw else [],
        revision=made.settings.get("revision", ""),
        retranscribed=made.retranscribed,
    )
