from django.db import models

from bnsite.archive.models import Collection, Recording


class Reference(models.Model):
    """What was really said in a recording."""

    recording = models.OneToOneField(Recording, models.CASCADE, related_name="reference")
    text = models.TextField()
    uploaded = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return str(self.recording)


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
