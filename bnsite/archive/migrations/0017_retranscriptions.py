import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0016_quality"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="recording",
            name="estimated_error_rate",
            field=models.FloatField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="transcript",
            name="retranscribed",
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name="Retranscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("words", models.BinaryField()),
                ("language", models.CharField(max_length=8)),
                ("model", models.CharField(max_length=500)),
                ("system", models.CharField(max_length=40)),
                ("settings", models.JSONField()),
                ("alternatives", models.JSONField(default=list)),
                ("track", models.TextField(default="1")),
                ("foreign", models.JSONField(default=list)),
                ("gaps", models.JSONField(default=list)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("start", models.FloatField()),
                ("end", models.FloatField()),
                ("cut_start", models.FloatField()),
                ("cut_end", models.FloatField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="retranscriptions",
                        to="archive.recording",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
