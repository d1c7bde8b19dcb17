from django.db import models
from django.urls import reverse

from bnsite.language_models.models import Text

# The texts whose articles are still to be read.
UNREAD = models.Q(is_arpa=False, fault="", are_articles_read=False)


class Article(models.Model):
    """One article, or one passage, of a collection's domain text. Derived from its file."""

    source = models.ForeignKey(Text, models.CASCADE, related_name="articles")
    # Its place in that file.
    number = models.IntegerField()
    title = models.CharField(max_length=255)
    date = models.DateField(null=True)
    text = models.TextField()
    # Its embedding, in half precision.
    vector = models.BinaryField()

    class Meta:
        ordering = ["-source_id", "-number"]
        constraints = [
            models.UniqueConstraint(fields=["source", "number"], name="one_article_a_place")
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("article", args=[self.pk])
