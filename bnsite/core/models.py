"""What is still to be deleted. These rows outlast a kill, so that the work is taken up again."""

from django.db import models
from django.utils import timezone


class LooseFile(models.Model):
    """A stored file that may have no row: it is about to get one, or has just lost one."""

    name = models.CharField(max_length=100)
    # From then on, it is deleted unless a row names it.
    due = models.DateTimeField(default=timezone.now, db_index=True)
    # The scratch folder of the process that is storing it.
    process = models.CharField(max_length=100, blank=True)

    def __str__(self) -> str:
        return self.name


class Purge(models.Model):
    """Something was deleted for good. This says no more of it than that."""

    created = models.DateTimeField(default=timezone.now)
    # The database's file has been written afresh since, and then its log has been emptied.
    is_compacted = models.BooleanField(default=False)
    is_wiped = models.BooleanField(default=False, db_index=True)

    def __str__(self) -> str:
        return f"purge {self.pk}"
