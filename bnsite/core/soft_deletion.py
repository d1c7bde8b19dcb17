"""Rows that wait in a bin before they are deleted."""

from datetime import timedelta

from django.db import models

KEPT_FOR = timedelta(days=30)


class NotDeleted[Row: models.Model](models.Manager[Row]):
    """Leaves out what is in the bin. As the default manager, it does so for relations too."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(removed=None)


class Removable(models.Model):
    removed = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True
