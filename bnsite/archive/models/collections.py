from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from bnsite.accounts.roles import Person
from bnsite.core.dates import ORDERS
from bnsite.core.soft_deletion import NotDeleted, Removable
from transcription.recognisers.quality import Quality


class CollectionSet(models.QuerySet["Collection"]):
    def visible_to(self, user: Person) -> Self:
        if user.is_staff:
            return self.all()
        own = Collection.members.through.objects.filter(user=user.pk).values("collection")
        chosen = Q(audience=Collection.Audience.CHOSEN, pk__in=own)
        return self.filter(Q(audience=Collection.Audience.EVERYONE) | chosen)


class Collection(Removable):
    class Audience(models.TextChoices):
        ADMINS = "admins", "Admins only"
        CHOSEN = "chosen", "Admins and chosen people"
        EVERYONE = "everyone", "Everyone who logs in"

    name = models.CharField(max_length=200)
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.ADMINS)
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True)
    # A `model` overrides it.
    quality = models.CharField(
        max_length=10, choices=[(q.value, q.title()) for q in Quality], default=Quality.FAST.value
    )
    # Each of these four is blank for "choose for me".
    language = models.CharField(max_length=8, blank=True)
    model = models.CharField(max_length=500, blank=True)
    system = models.CharField(max_length=40, blank=True)
    segmenter = models.CharField(max_length=40, blank=True)
    # Whether timed captions are indexed as they are, with no recognition.
    trusts_captions = models.BooleanField(default=False)
    # Language -> {"model", "passed_over"}: what the first job chose, which later jobs keep to.
    chosen_models = models.JSONField(default=dict, editable=False)
    glossary = models.TextField(blank=True)
    is_invented = models.BooleanField(default=False, editable=False)
    # For reading the names of new files. Each may be blank.
    name_pattern = models.CharField(max_length=200, blank=True)
    date_order = models.CharField(max_length=12, blank=True, choices=[(o, o) for o in ORDERS])
    zone = models.CharField(max_length=64, blank=True)

    objects = NotDeleted.from_queryset(CollectionSet)()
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

    def is_visible_to(self, user: Person) -> bool:
        """Say what `visible_to` would, with no query if the members are prefetched."""
        if user.is_staff or self.audience == self.Audience.EVERYONE:
            return True
        return self.audience == self.Audience.CHOSEN and user in self.members.all()

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])
