from bisect import bisect_left
from functools import cached_property
from itertools import pairwise

from django.conf import settings
from django.db import models
from django.urls import reverse

from bnsite.archive.corrections import corrected
from bnsite.archive.packing import unpack_words
from bnsite.formats import timecode
from bnsite.storage import owns_files, stored_name
from transcription.words import Hypothesis


class Collection(models.Model):
    name = models.CharField(max_length=200, unique=True)
    # Each of these four is blank for "choose for me".
    language = models.CharField(max_length=8, blank=True)
    model = models.CharField(max_length=500, blank=True)
    system = models.CharField(max_length=40, blank=True)
    segmenter = models.CharField(max_length=40, blank=True)
    # Language -> {"model", "passed_over"}: what the first job chose, which later jobs keep to.
    chosen_models = models.JSONField(default=dict, editable=False)
    glossary = models.TextField(blank=True)
    is_invented = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])


@owns_files
class Recording(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="recordings")
    title = models.CharField(max_length=255)
    original = models.FileField(upload_to=stored_name)
    # Only where a browser could not play the original, or not seek in it exactly.
    listening_copy = models.FileField(upload_to=stored_name, blank=True)
    # Of what is played. Blank until a job has looked.
    media_type = models.CharField(max_length=40, blank=True)
    duration = models.FloatField(null=True)
    uploaded = models.DateTimeField(auto_now_add=True)
    # Both are of the newest transcript.
    language = models.CharField(max_length=8, blank=True, db_index=True)
    transcript = models.OneToOneField("Transcript", models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("recording", args=[self.pk])

    @cached_property
    def words(self) -> Hypothesis:
        """The machine's words, with people's corrections over them."""
        if not self.transcript:
            return []
        edits = self.corrections.order_by("pk").values_list("start", "end", "text")
        return corrected(unpack_words(self.transcript.words), edits)

    def stories_with_words(self) -> list[tuple["Story", Hypothesis]]:
        stories = list(self.stories.all())
        starts = [word.start for word in self.words]
        edges = [0, *(bisect_left(starts, story.start) for story in stories[1:]), len(starts)]
        return [(s, self.words[a:b]) for s, (a, b) in zip(stories, pairwise(edges), strict=False)]


class Transcript(models.Model):
    """Machine output, never changed. A new run adds another."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="transcripts")
    words = models.BinaryField()
    language = models.CharField(max_length=8)
    model = models.CharField(max_length=500)
    system = models.CharField(max_length=40)
    # The language models, glossary and weights that made it.
    settings = models.JSONField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.model}, {self.system}"


class Segmentation(models.Model):
    """What the machine found in a transcript, never changed."""

    transcript = models.OneToOneField(Transcript, models.CASCADE, related_name="segmentation")
    method = models.CharField(max_length=40)
    # [start, confidence] of each story.
    openings = models.JSONField()
    # [time, cohesion] at each sentence.
    curve = models.JSONField(default=list)
    # [time, kind, name] of each person, place and organisation.
    mentions = models.JSONField(default=list)
    # {"form", "counts": [[word, count], ...]} of each cluster of nouns that sound alike.
    nouns = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.method


class Story(models.Model):
    """Derived anew on every change. Link to a recording and a time, not to one of these."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="stories")
    title = models.TextField()
    is_renamed = models.BooleanField(default=False)
    start = models.FloatField()
    end = models.FloatField()
    # That a story starts here. Null where a person said so.
    confidence = models.FloatField(null=True)
    keywords = models.JSONField(default=list)
    # "people", "places" or "organisations" -> their names.
    names = models.JSONField(default=dict)

    class Meta:
        ordering = ["start"]

    def __str__(self) -> str:
        return self.title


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

    def __str__(self) -> str:
        return self.text

    @property
    def summary(self) -> str:
        return f"Corrected the words at {timecode(self.start)} to “{self.text}”"


class StoryEdit(Edit):
    """The stories of one stretch, as a person says they are. See `story_edits`."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="story_edits")
    # [start, title or ""] of each.
    openings = models.JSONField()
    # Where the next story starts. Null at the recording's end.
    end = models.FloatField(null=True)
    summary = models.TextField()

    def __str__(self) -> str:
        return self.summary
