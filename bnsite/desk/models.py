import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse

from bnsite.archive.models import Recording


class BookmarkList(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_list_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("bookmark-list", args=[self.pk])


class Bookmark(models.Model):
    """Anchored by time, so that it outlives the story's row."""

    list = models.ForeignKey(BookmarkList, models.CASCADE, related_name="bookmarks")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    time = models.FloatField()
    title = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["list", "recording", "time"], name="one_bookmark_a_place"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"{reverse('story', args=[self.recording_id])}?t={self.time:.3f}"


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class SavedSearch(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    # The search page's query string.
    parameters = models.TextField()
    # Each story that it has found, and when, as sightings.py packs them. Until it has any, its
    # matches count as found when they were published.
    sightings = models.BinaryField(null=True)
    # When the newest match that its owner has seen was found, in microseconds.
    seen = models.BigIntegerField(default=0)
    # In the feed's address, since a feed reader cannot log in.
    secret = models.CharField(max_length=40, unique=True, default=new_secret)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name
