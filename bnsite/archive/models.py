from bisect import bisect_left
from functools import cached_property
from itertools import chain, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.fields.files import FieldFile
from django.urls import reverse

from bnsite.accounts.roles import Person
from bnsite.archive.corrections import corrected
from bnsite.archive.packing import unpack_words
from bnsite.dates import ORDERS, spell_airing
from bnsite.removable import Kept, Removable
from bnsite.storage import Stored, owns_files, stored_name
from transcription.words import Hypothesis, Seconds

if TYPE_CHECKING:
    from transcription.audio import Track


class CollectionSet(models.QuerySet["Collection"]):
    def visible_to(self, user: Person) -> Self:
        if user.is_staff:
            return self.all()
        own = Collection.members.through.objects.filter(user=user.pk).values("collection")
        chosen = Q(audience=Collection.Audience.CHOSEN, pk__in=own)
        return self.filter(Q(audience=Collection.Audience.EVERYONE) | chosen)


class RecordingSet(models.QuerySet["Recording"]):
    def visible_to(self, user: Person) -> Self:
        return self.filter(collection__in=Collection.objects.visible_to(user))


class Collection(Removable):
    class Audience(models.TextChoices):
        ADMINS = "admins", "Admins only"
        CHOSEN = "chosen", "Admins and chosen people"
        EVERYONE = "everyone", "Everyone who logs in"

    name = models.CharField(max_length=200)
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.ADMINS)
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True)
    # Each of these four is blank for "choose for me".
    language = models.CharField(max_length=8, blank=True)
    model = models.CharField(max_length=500, blank=True)
    system = models.CharField(max_length=40, blank=True)
    segmenter = models.CharField(max_length=40, blank=True)
    # Language -> {"model", "passed_over"}: what the first job chose, which later jobs keep to.
    chosen_models = models.JSONField(default=dict, editable=False)
    glossary = models.TextField(blank=True)
    is_invented = models.BooleanField(default=False, editable=False)
    # For reading the names of new files. Each may be blank.
    name_pattern = models.CharField(max_length=200, blank=True)
    date_order = models.CharField(max_length=12, blank=True, choices=[(o, o) for o in ORDERS])
    zone = models.CharField(max_length=64, blank=True)

    objects = Kept.from_queryset(CollectionSet)()
    everything = models.Manager["Collection"]()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=Q(removed=None), name="one_collection_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])


@owns_files
class Recording(Removable):
    """One airing. An imported text is one too: it has no file, and its nth word is at time n."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="recordings")
    title = models.CharField(max_length=255)
    original = models.FileField(upload_to=stored_name, blank=True)
    # As it came, with any folders, and its SHA-256.
    filename = models.CharField(max_length=1000, blank=True)
    checksum = models.CharField(max_length=64, blank=True, db_index=True)
    size = models.BigIntegerField(null=True)
    # The air date and time that it came with. With the checksum, they tell a second import.
    imported_as = models.CharField(max_length=100, blank=True)
    # What the file that a text was imported from called it.
    source_id = models.CharField(max_length=255, blank=True)
    channel = models.CharField(max_length=100, blank=True)
    programme = models.CharField(max_length=100, blank=True)
    # When it went out, by the broadcaster's calendar and clock. Null where nobody has said.
    date = models.DateField(null=True, blank=True, db_index=True)
    time = models.TimeField(null=True, blank=True)
    # The zone of that clock: a name such as Europe/Tallinn, or an offset such as +02:00.
    zone = models.CharField(max_length=64, blank=True)
    # A date in its name that reads two ways, until an admin says which.
    doubtful_date = models.CharField(max_length=100, blank=True)
    # What is wrong with a file that could still be used, until an admin has seen it.
    flaw = models.TextField(blank=True)
    # Which of its audio tracks has the speech.
    track = models.IntegerField(default=0)
    # Only where a browser could not play the original, or not seek in it exactly.
    playable_copy = models.FileField(upload_to=stored_name, blank=True)
    # Of what is played. Blank until a job has looked.
    media_type = models.CharField(max_length=40, blank=True)
    duration = models.FloatField(null=True)
    uploaded = models.DateTimeField(auto_now_add=True)
    # When it first had stories.
    published = models.DateTimeField(null=True)
    # Both are of the newest transcript.
    language = models.CharField(max_length=8, blank=True, db_index=True)
    transcript = models.OneToOneField("Transcript", models.SET_NULL, null=True, related_name="+")

    objects = Kept.from_queryset(RecordingSet)()
    everything = models.Manager["Recording"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["collection", "source_id"],
                condition=~Q(source_id="") & Q(removed=None),
                name="one_text_an_id",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("recording", args=[self.pk])

    @property
    def is_text(self) -> bool:
        return not self.original

    @property
    def sound(self) -> "Track":
        from transcription.audio import Track

        return Track(Stored(self.original), self.track)

    @property
    def played(self) -> FieldFile:
        return self.playable_copy or self.original

    @property
    def aired(self) -> str:
        return spell_airing(self.date, self.time, self.zone)

    @cached_property
    def words(self) -> Hypothesis:
        """The machine's words, with people's corrections over them."""
        if not self.transcript:
            return []
        edits = ((edit.start, edit.end, edit.text) for edit in self.corrections.all())
        return corrected(unpack_words(self.transcript.words), edits)

    def history(self) -> "list[Correction | StoryEdit]":
        """The latest first."""
        edits = (own.select_related("author") for own in (self.corrections, self.story_edits))
        return sorted(chain(*edits), key=attrgetter("created"), reverse=True)

    def story_at(self, time: Seconds) -> tuple["Story", Hypothesis] | None:
        """The story that is on at this time or, in a gap between two, the next."""
        stories = self.stories_with_words()
        return next(
            (pair for pair in stories if time < pair[0].end), stories[-1] if stories else None
        )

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
    # [time, word] of what was nearly chosen instead, for search.
    rivals = models.JSONField(default=list)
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
    # [time, kind, name] of each person, place and organisation. Null until they are looked for.
    mentions = models.JSONField(null=True)
    # {"form", "counts": [[word, count], ...]} of each cluster of nouns that sound alike.
    nouns = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.method


class Story(models.Model):
    """Derived, and replaced when it changes. Link to a recording and a time, not to a story."""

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

    def get_absolute_url(self) -> str:
        return f"{reverse('story', args=[self.recording_id])}?t={self.start:.3f}"

    @property
    def seconds(self) -> Seconds:
        return self.end - self.start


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
    # [start, title or ""] of each.
    openings = models.JSONField()
    # Where the next story starts. Null at the recording's end.
    end = models.FloatField(null=True)
    summary = models.TextField()

    def __str__(self) -> str:
        return self.summary
