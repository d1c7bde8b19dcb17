from django.db import models

from bnsite.archive.models import Collection
from bnsite.core.storage import owns_files, stored_name


@owns_files
class Topics(models.Model):
    """A collection's own topics in one language, in place of the general ones."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="topics")
    language = models.CharField(max_length=8)
    name = models.CharField(max_length=255)
    examples = models.FileField(upload_to=stored_name)
    # Each topic -> how many examples it has.
    counts = models.JSONField()
    # Both are null until a job has trained it. The accuracy is on examples that were held out.
    model = models.BinaryField(null=True)
    accuracy = models.FloatField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["collection", "language"], name="one_set_of_topics")
        ]

    def __str__(self) -> str:
        return self.name
