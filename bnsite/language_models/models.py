from django.db import models

from bnsite.archive.models import Collection
from bnsite.core.soft_deletion import NotDeleted, Removable
from bnsite.core.storage import owns_files, stored_name


@owns_files
class Text(Removable):
    """An uploaded file. With a collection it is that one's domain text; without, it is generic."""

    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="texts")
    language = models.CharField(max_length=8)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=stored_name)
    size = models.BigIntegerField()
    is_arpa = models.BooleanField(default=False)
    # After unpacking; known once it has been read.
    characters = models.BigIntegerField(default=0)
    # Why training left it out.
    fault = models.TextField(blank=True)
    are_articles_read = models.BooleanField(default=False)
    uploaded = models.DateTimeField(auto_now_add=True)

    objects = NotDeleted["Text"]()
    everything = models.Manager["Text"]()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


@owns_files
class TrainedModel(models.Model):
    """The one model of a language, for a collection or, without one, for all."""

    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="+")
    language = models.CharField(max_length=8)
    # The model's folder, as a tar file.
    file = models.FileField(upload_to=stored_name)
    # A digest of which files and corrections it was trained on.
    inputs = models.CharField(max_length=64, blank=True)
    # The ids of those "texts" and "recordings". Null for a model from an earlier version.
    learnt_from = models.JSONField(null=True)
    facts = models.JSONField()
    report = models.JSONField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.collection or 'generic'} ({self.language})"
