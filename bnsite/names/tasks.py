"""The job that notes the names in each story, for other recordings and for review."""

from collections.abc import Mapping

from bnsite.archive.models import Collection, Recording, Story
from bnsite.archive.products import Build, Save, changed_stories
from bnsite.jobs.models import Job
from bnsite.names.models import Mention, Passage
from transcription.languages import get_language
from transcription.lm.names.gathering import MOST_HEARD, source_of, trust_in
from transcription.lm.names.likeness import key_of
from transcription.lm.names.mentions import find_mentions, is_rare, parts_of
from transcription.words import Hypothesis, Origin

_BY_PEOPLE = (Origin.CORRECTED, Origin.SCRIPT)


def gather_names(collection: Collection) -> Build:
    return _build


def _build(batch: list[Recording]) -> Save:
    stories, passages, mentions = [], [], []
    for story, words in changed_stories(Job.Kind.GATHER, batch):
        taught = _taught_words(story.recording)
        # A name that the recogniser was told of is no evidence for itself.
        own = [
            word._replace(origin=Origin.REPAIRED)
            if word.origin == Origin.RECOGNISED and parts_of(word.text).core in taught
            else word
            for word in words
            if not word.language
        ]
        source = source_of(own, get_language(story.recording.language))
        stories.append(story)
        mentions += _mentions(story, own, taught)
        if source.names:
            passages.append(Passage(story=story, names=source.names, subject=source.subject))

    def save(recordings: set[int]) -> set[int]:
        kept = {story for story in stories if story.recording_id in recordings}
        Passage.objects.filter(story__in=kept).delete()
        Passage.objects.bulk_create(one for one in passages if one.story in kept)
        Mention.objects.filter(story__in=kept).delete()
        Mention.objects.bulk_create(one for one in mentions if one.story in kept)
        return set()

    return save


def _taught_words(recording: Recording) -> dict[str, float]:
    """Return the words of the gathered names that its transcript was made with, by weight."""
    assert recording.transcript
    outputs = [recording.transcript, *recording.retranscriptions.only("settings")]
    names = [pair for one in outputs for pair in one.settings.get("names", {}).items()]
    names.sort(key=lambda pair: pair[1])
    return {word: weight for name, weight in names for word in name.split()}


def _mentions(story: Story, words: Hypothesis, taught: Mapping[str, float]) -> list[Mention]:
    language = get_language(story.recording.language)
    found: dict[tuple[str, int], Mention] = {}
    for one in find_mentions([word.text for word in words], language):
        own = words[one.first : one.last]
        rare = {t: w for t, w in zip(one.text.split(), own, strict=True) if is_rare(t, language)}
        if all(word.origin in _BY_PEOPLE for word in rare.values()):
            standing = Mention.Standing.WRITTEN
        elif all(taught.get(text, 0) > MOST_HEARD for text in rare):
            standing = Mention.Standing.LEARNT
        elif trust_in(one, words, language):
            standing = Mention.Standing.SURE
        else:
            standing = Mention.Standing.DOUBTFUL
        mention = Mention(story=story, text=one.text, standing=standing)
        mention.key, mention.start, mention.end = (
            key_of(one.text, language),
            own[0].start,
            own[-1].end,
        )
        found.setdefault((one.text, standing), mention)
    return list(found.values())
