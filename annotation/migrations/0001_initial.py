import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("crowd", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Article",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "Waiting for its candidates"),
                            ("ready", "Ready for the crowd"),
                            ("active", "With the crowd"),
                            ("finished", "Finished"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="new",
                        max_length=10,
                    ),
                ),
                (
                    "split",
                    models.CharField(
                        choices=[("train", "Train"), ("dev", "Dev"), ("test", "Test")],
                        default="train",
                        max_length=5,
                    ),
                ),
                ("stale", models.BooleanField(default=False)),
                ("provisional_nodes", models.PositiveIntegerField(default=0)),
                ("drafted_by", models.CharField(blank=True, max_length=500)),
                ("doubt", models.FloatField(default=0)),
                ("digest", models.CharField(max_length=64)),
                ("meta", models.JSONField(default=dict)),
                ("text", models.TextField()),
                ("sentences", models.JSONField(default=list)),
                ("candidates", models.JSONField(default=dict)),
                ("nodes", models.JSONField(default=list)),
                ("draft", models.JSONField(default=list)),
                ("beliefs", models.JSONField(default=dict)),
                ("edits", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Band",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BigIntegerField(db_index=True)),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bands",
                        to="annotation.article",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(max_length=60, unique=True)),
                ("workflow", models.CharField(default="modal", max_length=20)),
                ("six_strengths", models.BooleanField(default=False)),
                (
                    "pilot_size",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                ("split_seed", models.PositiveIntegerField(default=0)),
                (
                    "dev_percent",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "test_percent",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                ("preannotate", models.BooleanField(default=False)),
                ("parser", models.CharField(blank=True, max_length=500)),
                ("retrained_on", models.PositiveIntegerField(default=0)),
                ("troubles", models.JSONField(blank=True, default=dict)),
                ("simulated", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="project",
                        to="crowd.campaign",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="article",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="articles",
                to="annotation.project",
            ),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(fields=["project", "state"], name="article_states"),
        ),
        migrations.AddIndex(
            model_name="article",
            index=models.Index(
                condition=models.Q(("stale", True)), fields=["project"], name="stale_articles"
            ),
        ),
        migrations.AddConstraint(
            model_name="article",
            constraint=models.UniqueConstraint(
                fields=("project", "name"), name="one_article_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="article",
            constraint=models.UniqueConstraint(
                fields=("project", "digest"), name="one_article_a_text"
            ),
        ),
    ]
