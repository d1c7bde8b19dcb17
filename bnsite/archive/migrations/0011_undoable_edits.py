import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0010_no_progress_fields"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="storyedit",
            options={"ordering": ["pk"]},
        ),
        migrations.AddField(
            model_name="correction",
            name="may_borrow",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="correction",
            name="anchor",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="correction",
            name="is_undone",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="correction",
            name="leads",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="correction",
            name="summary",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="storyedit",
            name="is_undone",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="storyedit",
            name="start",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="storyedit",
            name="statements",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="storyedit",
            name="summary",
            field=models.TextField(default=""),
        ),
        migrations.CreateModel(
            name="Undo",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("summary", models.TextField(default="")),
                ("is_undone", models.BooleanField(default=False)),
                ("edit", models.CharField(max_length=40)),
                ("is_overridden", models.BooleanField(default=False)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="undos",
                        to="archive.recording",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="VoiceNaming",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("summary", models.TextField(default="")),
                ("is_undone", models.BooleanField(default=False)),
                ("number", models.IntegerField(null=True)),
                ("name", models.CharField(blank=True, max_length=100)),
                ("was", models.CharField(blank=True, max_length=100, null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="voice_namings",
                        to="archive.recording",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
    ]
