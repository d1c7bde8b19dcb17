from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.template.defaultfilters import pluralize
from django.urls import reverse

from bnsite.accounts.roles import Person
from bnsite.archive.models import Collection, Recording
from bnsite.core.soft_deletion import NotDeleted, Removable
from transcription.formats.scripts import Script


class Words(models.Model):
    # `Script.to_json`.
    stored = models.JSONField(default=dict)
    uploaded = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True

    @cached_property
    def script(self) -> Script:
        return Script.from_json(self.stored)


class Reference(Words):
    """What was really said in a recording."""

    class Purpose(models.TextChoices):
        EVALUATION = "evaluation"
        TUNING = "tuning"

    recording = models.OneToOneField(Recording, models.CASCADE, related_name="reference")
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.EVALUATION)
    # The model and system whose output a person edited into this. It favours them.
    made_from = models.CharField(max_length=600, blank=True)

    def __str__(self) -> str:
        return str(self.recording)


class Output(Words):
    """What a system outside this site heard in a recording."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="outputs")
    system = models.CharField(max_length=60)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recording", "system"], name="one_output_a_system")
        ]

    def __str__(self) -> str:
        return f"{self.recording} by {self.system}"


class BoundaryList(models.Model):
    """Where a recording's stories meet: truly, or according to an outside system."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="boundary_lists")
    # Blank for the reference.
    system = models.CharField(max_length=60, blank=True)
    # "s" for seconds, or "w" for positions in the reference's words.
    unit = models.CharField(max_length=1)
    places = models.JSONField()
    made_from = models.CharField(max_length=600, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recording", "system"], name="one_list_a_system")
        ]

    def __str__(self) -> str:
        return f"{self.recording} by {self.system or 'the reference'}"


class TurnList(models.Model):
    """Who speaks when in a recording: truly, or according to an outside system."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="turn_lists")
    # Blank for the reference.
    system = models.CharField(max_length=60, blank=True)
    # [start, end, speaker] of each.
    turns = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recording", "system"], name="one_turn_list_a_system")
        ]

    def __str__(self) -> str:
        return f"{self.recording} by {self.system or 'the reference'}"


class RemovedReference(Removable):
    """A reference or an outside system's output that was removed or replaced, in the bin."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    # Blank for the reference.
    system = models.CharField(max_length=60, blank=True)
    # See `references.WordFields` and `references.Marks`.
    words = models.JSONField(null=True)
    boundary_lists = models.JSONField(default=list)
    turns = models.JSONField(null=True)
    # The text that word positions count, where that is not `words`.
    counted_in = models.TextField(blank=True)

    everything = models.Manager["RemovedReference"]()

    def __str__(self) -> str:
        whose = f"{self.system}'s output" if self.system else "The reference"
        holds = [
            f"{len(own['places'])} boundar{pluralize(own['places'], 'y,ies')}"
            for own in self.boundary_lists
            if own["system"] == self.system
        ]
        if self.turns:
            holds.append(f"{len(self.turns):,} speaker turn{pluralize(self.turns)}")
        if self.words:
            count = len(Script.from_json(self.words["stored"]).text.split())
            holds.insert(0, f"{count:,} word{pluralize(count)}")
        return f"{whose} for {self.recording} ({', '.join(holds) or 'boundaries'})"

    @property
    def collection(self) -> Collection:
        return self.recording.collection


class Draft(models.Model):
    """Files that were read and matched to recordings, until their uploader accepts them."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="+")
    # A Reference.Purpose, or "output".
    purpose = models.CharField(max_length=10)
    system = models.CharField(max_length=60, blank=True)
    # See `uploads.Item`.
    items = models.JSONField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{len(self.items)} for {self.collection}"


class Computed(models.Model):
    """A system's words or a segmenter's starts, kept so that the next comparison need not wait."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    # A digest of all that went into it.
    key = models.CharField(max_length=64)
    value = models.BinaryField()
    seconds = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recording", "key"], name="one_result_a_key")
        ]

    def __str__(self) -> str:
        return self.key


class ComparisonSet(models.QuerySet["Comparison"]):
    def in_brief(self) -> Self:
        """Load only what a list shows. A verdict is never shown without its notes."""
        return self.defer("report", "plan").annotate(notes=F("report__notes"))

    def visible_to(self, user: Person) -> Self:
        """Keep the comparisons that a user may see.

        A report names its recordings, so one that was moved out of sight takes the report along.
        """
        collections = Collection.objects.visible_to(user)
        hidden = Coverage.objects.exclude(
            Q(recording__collection__in=collections) | Q(deleted_from__in=collections)
        )
        own = self.filter(collection__in=collections)
        return own if user.is_staff else own.exclude(pk__in=hidden.values("comparison"))


class Comparison(Removable):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="comparisons")
    title = models.CharField(max_length=200)
    # See `plan.Plan`.
    plan = models.JSONField()
    # Written once, by the job.
    report = models.JSONField(null=True)
    verdict = models.TextField(blank=True)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    created = models.DateTimeField(auto_now_add=True)

    objects = NotDeleted.from_queryset(ComparisonSet)()
    everything = models.Manager["Comparison"]()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])


class Coverage(models.Model):
    """That a comparison scored a recording. Only those who may see that may see its report."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="coverage")
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="+")
    # In the place of a recording that was deleted from another, closed collection. When that
    # collection goes too, only admins see the report.
    deleted_from = models.ForeignKey(Collection, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.recording or 'A deleted recording'} in {self.comparison}"


class Alignment(models.Model):
    """The words behind a report's figures, frozen with it."""

    comparison = models.ForeignKey(Comparison, models.CASCADE, related_name="alignments")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    # Its place among the report's systems.
    system = models.IntegerField()
    # See `columns.pack_pairs`.
    pairs = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["comparison", "recording", "system"], name="one_alignment"
            )
        ]

    def __str__(self) -> str:
        return f"{self.recording} in {self.comparison}"


class TunedWeights(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="tunings")
    language = models.CharField(max_length=8)
    model = models.CharField(max_length=500)
    system = models.CharField(max_length=40)
    weights = models.JSONField()
    # Recording ids.
    fitted_on = models.JSONField()
    checked_on = models.JSONField()
    # Word error rates on the recordings that were checked on.
    before = models.FloatField()
    after = models.FloatField()
    created = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "language"], name="one_tuning_a_language")
        ]

    def __str__(self) -> str:
        return f"{self.collection} ({self.language})"

    @property
    def is_used(self) -> bool:
        return self.after < self.before
