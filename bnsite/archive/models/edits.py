"""What people have done to recordings. See `archive.edits`."""

from typing import ClassVar

from django.conf import settings
from django.db import models

from bnsite.archive.models.recordings import Recording


class Edit(models.Model):
    """An entry of a recording's history. It outlives the transcript that it mends."""

    KIND: ClassVar[str]

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created = models.DateTimeField(auto_now_add=True)
    summary = models.TextField(default="")
    is_undone = models.BooleanField(default=False)

    class Meta:
        abstract = True
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.summary

    @property
    def key(self) -> str:
        """Its id among the edits of every kind."""
        return f"{self.KIND}-{self.pk}"


class Correction(Edit):
    """What a person says was said in one place."""

    KIND = "correction"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="corrections")
    # When the typed words are said.
    start = models.FloatField()
    end = models.FloatField()
    text = models.TextField(blank=True, max_length=5000)
    # The words that it replaced.
    was = models.TextField(blank=True)
    # Those words and their neighbours, as an `Anchor`. Without one, it goes by its times alone.
    anchor = models.JSONField(null=True)
    # The typed words open a phrase, so they belong with the words after them.
    leads = models.BooleanField(default=False)
    # They may take time from other words. Those from earlier versions must not, as stories were
    # drawn by those words' times.
    may_borrow = models.BooleanField(default=True)
    # The tracks and channels on which it was said.
    track = models.TextField(default="1")


class StoryEdit(Edit):
    """A split, a merge, a moved start, a headline or a label."""

    KIND = "story"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="story_edits")
    # Where the history links to.
    start = models.FloatField(default=0)
    # Each a `Statement`. There is one, except in an edit from an earlier version.
    statements = models.JSONField(default=list)


class VoiceNaming(Edit):
    """A name for a voice or, if blank, a suggestion turned down."""

    KIND = "voice"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="voice_namings")
    # The speaker's. Null if the voice was lost when the recording was analysed again.
    number = models.IntegerField(null=True)
    name = models.CharField(max_length=100, blank=True)
    # The name that a person had given it. Null if nobody had.
    was = models.CharField(max_length=100, blank=True, null=True)  # noqa: DJ001


class Undo(Edit):
    """The undoing or the restoring of an edit. It is undone once that edit has a later one."""

    KIND = "undo"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="undos")
    # The key of that edit.
    edit = models.CharField(max_length=40)
    # It changed nothing, because other edits or the machine say the same.
    is_overridden = models.BooleanField(default=False)
