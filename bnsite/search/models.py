from django.db import models

from bnsite.archive.models import Story


class Embedding(models.Model):
    """A story's embedding, in half precision. A job makes it after the story can be searched."""

    story = models.OneToOneField(Story, models.CASCADE, primary_key=True)
    vector = models.BinaryField()

    def __str__(self) -> str:
        return str(self.story)
