from django.conf import settings
from django.db import models

from bnsite.archive.models.recordings import Recording


class Edit(models.Model):
    """Anchored by time, so that it outlives the transcript that it mends."""

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Correction(Edit):
    """What a person says was said between two times."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="corrections")
    start = models.FloatField()
    end = models.FloatField()
    text = models.TextField(blank=True, max_length=5000)
    # The words that it replaced.
    was = models.TextField(blank=True)
    # The tracks and channels on which it was said.
    track = models.TextField(default="1")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text

    @property
    def summary(self) -> str:
        if self.was == self.text:
            return f"Checked “{self.text}”"
        return f"Corrected “{self.was or '…'}” to “{self.text}”"


class StoryEdit(Edit):
    """The stories of one stretch, as a person says they are. See `story_edits`."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="story_edits")
    # [start, title or "", kind or ""] of each.
    boundaries = models.JSONField()
    # Where the next story starts. Null at the recording's end.
    end = models.FloatField(null=True)
    summary = models.TextField()

    def __str__(self) -> str:
        return self.summary
