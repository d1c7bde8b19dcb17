"""A date such as "March 2021" was given the day on which it was read."""

from typing import Any

from django.db import migrations


def read_again(apps: Any, editor: Any) -> None:
    dated = apps.get_model("articles", "Article").objects.exclude(date=None).values("source")
    texts = apps.get_model("language_models", "Text")._base_manager
    texts.filter(pk__in=dated).update(are_articles_read=False)


class Migration(migrations.Migration):
    dependencies = [("articles", "0001_broadcast"), ("language_models", "0004_broadcast")]
    operations = [migrations.RunPython(read_again, migrations.RunPython.noop)]
