from django.db import models


class Removal(models.Model):
    """Once this row exists, the demo is neither loaded nor offered again."""

    when = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"removed {self.when}"
