"""The tables of format 1, under the name that its databases and backups record."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import bnsite.core.storage


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Recording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("removed", models.DateTimeField(editable=False, null=True)),
                ("title", models.CharField(max_length=255)),
                (
                    "original",
                    models.FileField(blank=True, upload_to=bnsite.core.storage.stored_name),
                ),
                ("filename", models.CharField(blank=True, max_length=1000)),
                ("checksum", models.CharField(blank=True, db_index=True, max_length=64)),
                ("size", models.BigIntegerField(null=True)),
                ("imported_as", models.CharField(blank=True, max_length=100)),
                ("source_id", models.CharField(blank=True, max_length=255)),
                ("channel", models.CharField(blank=True, max_length=100)),
                ("programme", models.CharField(blank=True, max_length=100)),
                ("date", models.DateField(blank=True, db_index=True, null=True)),
                ("time", models.TimeField(blank=True, null=True)),
                ("zone", models.CharField(blank=True, max_length=64)),
                ("doubtful_date", models.CharField(blank=True, max_length=100)),
                ("flaw", models.TextField(blank=True)),
                ("track", models.IntegerField(default=0)),
                (
                    "playable_copy",
                    models.FileField(blank=True, upload_to=bnsite.core.storage.stored_name),
                ),
                ("media_type", models.CharField(blank=True, max_length=40)),
                ("duration", models.FloatField(null=True)),
                ("uploaded", models.DateTimeField(auto_now_add=True)),
                ("published", models.DateTimeField(null=True)),
                ("language", models.CharField(blank=True, db_index=True, max_length=8)),
            ],
        ),
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("removed", models.DateTimeField(editable=False, null=True)),
                ("name", models.CharField(max_length=200)),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("admins", "Admins only"),
                            ("chosen", "Admins and chosen people"),
                            ("everyone", "Everyone who logs in"),
                        ],
                        default="admins",
                        max_length=10,
                    ),
                ),
                ("language", models.CharField(blank=True, max_length=8)),
                ("model", models.CharField(blank=True, max_length=500)),
                ("system", models.CharField(blank=True, max_length=40)),
                ("segmenter", models.CharField(blank=True, max_length=40)),
                ("trusts_captions", models.BooleanField(default=False)),
                ("chosen_models", models.JSONField(default=dict, editable=False)),
                ("glossary", models.TextField(blank=True)),
                ("is_invented", models.BooleanField(default=False, editable=False)),
                ("name_pattern", models.CharField(blank=True, max_length=200)),
                (
                    "date_order",
                    models.CharField(
                        blank=True,
                        choices=[("day-first", "day-first"), ("month-first", "month-first")],
                        max_length=12,
                    ),
                ),
                ("zone", models.CharField(blank=True, max_length=64)),
                ("members", models.ManyToManyField(blank=True, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Captions",
            fields=[
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="archive.recording",
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=1000)),
                ("stored", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Listening",
            fields=[
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="archive.recording",
                    ),
                ),
                ("stretches", models.JSONField()),
                ("turns", models.JSONField()),
                ("voice_model", models.CharField(blank=True, max_length=500)),
            ],
        ),
        migrations.CreateModel(
            name="Peaks",
            fields=[
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="archive.recording",
                    ),
                ),
                ("packed", models.BinaryField()),
                ("is_compared", models.BooleanField(db_index=True, default=False)),
            ],
        ),
        migrations.AddField(
            model_name="recording",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="recordings",
                to="archive.collection",
            ),
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("start", models.FloatField()),
                ("end", models.FloatField()),
                ("text", models.TextField(blank=True, max_length=5000)),
                ("was", models.TextField(blank=True)),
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
                        related_name="corrections",
                        to="archive.recording",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Repeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("peaks", models.BinaryField()),
                ("length", models.FloatField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rerun", "Rerun"),
                            ("jingle", "Jingle"),
                            ("advert", "Advert"),
                            ("teaser", "Teaser"),
                            ("ident", "Ident"),
                            ("sign-off", "Sign-off"),
                        ],
                        default="rerun",
                        max_length=10,
                    ),
                ),
                ("is_confirmed", models.BooleanField(default=False)),
                ("swept_to", models.BigIntegerField(null=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="repeats",
                        to="archive.collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Speaker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("voiceprint", models.BinaryField()),
                ("name", models.CharField(blank=True, max_length=100)),
                ("is_confirmed", models.BooleanField(db_index=True, default=False)),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="speakers",
                        to="archive.recording",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Spot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.FloatField()),
                ("end", models.FloatField()),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spots",
                        to="archive.recording",
                    ),
                ),
                (
                    "repeat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="spots",
                        to="archive.repeat",
                    ),
                ),
            ],
            options={
                "ordering": ["recording_id", "start"],
            },
        ),
        migrations.CreateModel(
            name="Story",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("is_renamed", models.BooleanField(default=False)),
                ("start", models.FloatField()),
                ("end", models.FloatField()),
                ("confidence", models.FloatField(null=True)),
                ("keywords", models.JSONField(default=list)),
                ("names", models.JSONField(default=dict)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("story", "story"),
                            ("teaser", "teaser"),
                            ("advert", "advert"),
                            ("ident", "ident"),
                            ("sign-off", "sign-off"),
                        ],
                        default="story",
                        max_length=10,
                    ),
                ),
                ("is_confirmed", models.BooleanField(default=False)),
                ("topic", models.CharField(db_index=True, max_length=100, null=True)),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stories",
                        to="archive.recording",
                    ),
                ),
            ],
            options={
                "ordering": ["start"],
            },
        ),
        migrations.CreateModel(
            name="StoryEdit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("openings", models.JSONField()),
                ("end", models.FloatField(null=True)),
                ("summary", models.TextField()),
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
                        related_name="story_edits",
                        to="archive.recording",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Transcript",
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
                ("rivals", models.JSONField(default=list)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="transcripts",
                        to="archive.recording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Segmentation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("method", models.CharField(max_length=40)),
                ("openings", models.JSONField()),
                ("curve", models.JSONField(default=list)),
                ("mentions", models.JSONField(null=True)),
                ("nouns", models.JSONField(default=list)),
                (
                    "transcript",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="segmentation",
                        to="archive.transcript",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="recording",
            name="transcript",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="archive.transcript",
            ),
        ),
        migrations.AddConstraint(
            model_name="collection",
            constraint=models.UniqueConstraint(
                condition=models.Q(("removed", None)),
                fields=("name",),
                name="one_collection_a_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="speaker",
            constraint=models.UniqueConstraint(
                fields=("recording", "number"), name="one_speaker_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="recording",
            constraint=models.UniqueConstraint(
                condition=models.Q(models.Q(("source_id", ""), _negated=True), ("removed", None)),
                fields=("collection", "source_id"),
                name="one_text_an_id",
            ),
        ),
    ]
