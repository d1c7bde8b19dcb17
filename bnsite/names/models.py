from django.conf import settings
from django.db import models

from bnsite.archive.models import Collection, Correction, Recording, Story
from transcription.words import Seconds, Stretch

# What is played before and after a name.
CONTEXT: Seconds = 1.5


class Passage(models.Model):
    """What a story has to teach other recordings. Derived from its words."""

    story = models.OneToOneField(Story, models.CASCADE, related_name="+")
    # As in a `gathering.Source`.
    names = models.JSONField()
    subject = models.JSONField()

    def __str__(self) -> str:
        return ", ".join(self.names)


class Mention(models.Model):
    """One spelling of a name in a story, at the first place that has it. Derived from its words."""

    class Standing(models.IntegerChoices):
        DOUBTFUL = 0
        SURE = 1
        # A recogniser's words, which an article, a script or a correction bears out.
        LEARNT = 2
        WRITTEN = 3

    story = models.ForeignKey(Story, models.CASCADE, related_name="+")
    text = models.CharField(max_length=100, db_index=True)
    # What most spellings of the name share.
    key = models.CharField(max_length=100)
    standing = models.IntegerField(choices=Standing)
    start = models.FloatField()
    end = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["key", "id"]), models.Index(fields=["standing", "id"])]

    def __str__(self) -> str:
        return self.text

    @property
    def clip(self) -> Stretch:
        return Stretch(max(self.start - CONTEXT, 0), self.end + CONTEXT)


class Decision(models.Model):
    """What an admin said of some spellings: that they are this name or, without one, dismissed."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="name_decisions")
    name = models.CharField(max_length=100, blank=True)
    # The glossary did not have the name before.
    is_added = models.BooleanField(default=False)
    is_undone = models.BooleanField(default=False)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class DecidedSpelling(models.Model):
    """A spelling that a decision is about. It is kept with each recording, and goes with it."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="spellings")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    text = models.CharField(max_length=100, db_index=True)
    is_to_mend = models.BooleanField(db_index=True)

    def __str__(self) -> str:
        return self.text


class Mend(models.Model):
    """A correction that a decision made, where nobody has listened."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="mends")
    correction = models.OneToOneField(Correction, models.CASCADE, related_name="mend")
    # Its decision was undone, and so was it. A person may have restored it since.
    is_taken_back = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.correction)
