from django.db import models
from django.db.models import Q

from bnsite.archive.models.collections import Collection


class ModelRevision(models.Model):
    """The commit of a hub model that was first used, which every worker then keeps to.

    An acoustic model's belongs to a collection. A speaker model's belongs to none, since voices
    must still compare after a recording has moved.
    """

    collection = models.ForeignKey(
        Collection, models.CASCADE, null=True, related_name="model_revisions"
    )
    model = models.CharField(max_length=500)
    revision = models.CharField(max_length=40)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "model"], name="one_revision_a_model"),
            models.UniqueConstraint(
                fields=["model"], condition=Q(collection=None), name="one_shared_revision_a_model"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.model}@{self.revision}"
