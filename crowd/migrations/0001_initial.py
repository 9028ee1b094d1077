import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.db import migrations, models

import crowd.models.campaigns


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("running", "Running"), ("paused", "Paused")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                (
                    "seed",
                    models.CharField(default=crowd.models.campaigns.new_secret, max_length=64),
                ),
                (
                    "recipe",
                    models.CharField(
                        choices=[("paper", "Paper"), ("thrifty", "Thrifty")],
                        default="paper",
                        max_length=10,
                    ),
                ),
                (
                    "target_accuracy",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(50),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                ("forecast", models.JSONField(blank=True, default=dict)),
                (
                    "currency",
                    models.CharField(
                        choices=[("USD", "Usd"), ("GBP", "Gbp"), ("EUR", "Eur")],
                        default="USD",
                        max_length=3,
                    ),
                ),
                (
                    "budget",
                    models.PositiveIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "qualification_cap",
                    models.PositiveIntegerField(
                        default=10000,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                    ),
                ),
                (
                    "wage_floor",
                    models.PositiveIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                (
                    "paid_seconds",
                    models.PositiveIntegerField(
                        default=45,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3600),
                        ],
                    ),
                ),
                (
                    "page_size",
                    models.PositiveIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                ("gold_per_page", models.PositiveIntegerField(default=4)),
                (
                    "practice_size",
                    models.PositiveIntegerField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                (
                    "test_size",
                    models.PositiveIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "tries",
                    models.PositiveIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ],
                    ),
                ),
                (
                    "lease_minutes",
                    models.PositiveIntegerField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                    ),
                ),
                (
                    "late_hours",
                    models.PositiveIntegerField(
                        default=24,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(8760),
                        ],
                    ),
                ),
                (
                    "patience_hours",
                    models.PositiveIntegerField(
                        default=72,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8760),
                        ],
                    ),
                ),
                ("recruiting", models.BooleanField(default=False)),
                ("spent", models.PositiveIntegerField(default=0)),
                ("reserved", models.PositiveIntegerField(default=0)),
                ("owed", models.PositiveIntegerField(default=0)),
                ("pages", models.PositiveIntegerField(default=0)),
                ("last_turn", models.BigIntegerField(default=0)),
                ("reviewed_pages", models.PositiveIntegerField(default=0)),
                ("reviewed_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Hit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("practice", "Practice"), ("test", "Test"), ("work", "Work")],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("expired", "Expired"),
                            ("submitted", "Submitted"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("question_ids", models.JSONField()),
                ("gold_ids", models.JSONField()),
                ("first_in_stage", models.BooleanField(default=False)),
                ("draft", models.JSONField(default=dict)),
                ("comment", models.TextField(blank=True)),
                ("leased_at", models.DateTimeField()),
                ("deadline", models.DateTimeField()),
                ("submitted_at", models.DateTimeField(null=True)),
                ("seconds", models.FloatField(default=0)),
                ("answered", models.PositiveSmallIntegerField(default=0)),
                ("accuracy", models.FloatField(null=True)),
                ("terms", models.JSONField()),
                ("reserved", models.PositiveIntegerField(default=0)),
                ("credited", models.PositiveIntegerField(default=0)),
                ("owed", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("base", "Base"),
                            ("bonus", "Bonus"),
                            ("qualification", "Qualification"),
                            ("top-up", "Top Up"),
                            ("correction", "Correction"),
                        ],
                        max_length=15,
                    ),
                ),
                ("cents", models.PositiveIntegerField()),
                ("fee", models.IntegerField()),
                ("after", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="crowd.campaign",
                    ),
                ),
                (
                    "hit",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="crowd.hit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("paid_at", models.DateTimeField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payouts",
                        to="crowd.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PayoutLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payout_line",
                        to="crowd.entry",
                    ),
                ),
                (
                    "payout",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lines",
                        to="crowd.payout",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=30)),
                ("title", models.CharField(max_length=100)),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "threshold",
                    models.PositiveSmallIntegerField(
                        default=70,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "rate",
                    models.PositiveIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                ("tiers", models.JSONField(blank=True, default=list)),
                (
                    "votes",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(15),
                        ],
                    ),
                ),
                (
                    "max_votes",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(15),
                        ],
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("majority", "Majority"),
                            ("wawa", "Wawa"),
                            ("dawid-skene", "Dawid Skene"),
                        ],
                        default="majority",
                        max_length=20,
                    ),
                ),
                ("calibration", models.JSONField(blank=True, default=dict)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stages",
                        to="crowd.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.BigIntegerField(null=True)),
                ("kind", models.CharField(max_length=30)),
                ("key", models.CharField(max_length=200)),
                ("content", models.JSONField()),
                ("labels", models.JSONField()),
                ("guess", models.JSONField(null=True)),
                (
                    "scrutiny",
                    models.CharField(
                        choices=[
                            ("usual", "Usual"),
                            ("audit", "Full votes, to check the model"),
                            ("blind", "Full votes, and no model"),
                        ],
                        default="usual",
                        max_length=5,
                    ),
                ),
                ("fallback", models.CharField(max_length=50)),
                ("applies", models.BooleanField(default=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("decided", "Decided"),
                            ("provisional", "Provisional"),
                            ("expert", "Expert"),
                        ],
                        default="open",
                        max_length=12,
                    ),
                ),
                ("decision", models.CharField(blank=True, max_length=50)),
                ("tally", models.JSONField(default=dict)),
                ("marks", models.JSONField(default=list)),
                ("out_of_workers", models.BooleanField(default=False)),
                ("unread", models.BooleanField(default=False)),
                ("free", models.PositiveSmallIntegerField(default=0)),
                ("leased", models.PositiveSmallIntegerField(default=0)),
                (
                    "lane",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Hard"), (1, "Again"), (2, "Fresh")], default=2
                    ),
                ),
                ("turn", models.BigIntegerField(default=0)),
                (
                    "twin",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="crowd.question",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="questions",
                        to="crowd.stage",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="hit",
            name="stage",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="hits",
                to="crowd.stage",
            ),
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(max_length=50000)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "previous",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="crowd.wording",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="stage",
            name="instructions",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="crowd.wording"
            ),
        ),
        migrations.AddField(
            model_name="hit",
            name="consent",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="crowd.wording",
            ),
        ),
        migrations.AddField(
            model_name="hit",
            name="instructions",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="crowd.wording",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="consent",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="crowd.wording"
            ),
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("marketplace", models.CharField(default="pool", max_length=20)),
                ("name", models.CharField(max_length=200)),
                ("identity", models.CharField(max_length=600)),
                (
                    "token",
                    models.CharField(
                        default=crowd.models.campaigns.new_secret, max_length=64, unique=True
                    ),
                ),
                ("revoked", models.BooleanField(default=False)),
                ("fee_percent", models.DecimalField(decimal_places=3, default=0, max_digits=6)),
                ("consented_at", models.DateTimeField(null=True)),
                ("earned", models.PositiveIntegerField(default=0)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="workers",
                        to="crowd.campaign",
                    ),
                ),
                (
                    "consent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="crowd.wording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("practised", "Practised"),
                            ("qualified", "Qualified"),
                            ("failed", "Failed"),
                            ("removed", "Removed"),
                        ],
                        default="new",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("removed_by_manager", models.BooleanField(default=False)),
                ("on_notice", models.BooleanField(default=False)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("pages", models.PositiveIntegerField(default=0)),
                ("record", models.TextField(blank=True)),
                ("record_from", models.BigIntegerField(default=0)),
                ("cursors", models.JSONField(default=dict)),
                ("deck", models.JSONField(default=dict)),
                ("calibration", models.JSONField(default=dict)),
                ("among_best", models.BooleanField(default=False)),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="crowd.stage",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="crowd.worker",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="hit",
            name="worker",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="hits",
                to="crowd.worker",
            ),
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("speed", "Impossible speed"),
                            ("constant", "Constant answers"),
                            ("shared", "Shared wrong answers"),
                        ],
                        max_length=10,
                    ),
                ),
                ("detail", models.TextField()),
                ("reviewed", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="flags",
                        to="crowd.worker",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="entry",
            name="worker",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="entries",
                to="crowd.worker",
            ),
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(max_length=50)),
                ("picked", models.JSONField(null=True)),
                ("marks", models.JSONField(null=True)),
                ("as_gold", models.BooleanField()),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="crowd.question",
                    ),
                ),
                (
                    "hit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="crowd.hit",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="crowd.worker",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Gold",
            fields=[
                (
                    "question",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="crowd.question",
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                ("label", models.CharField(max_length=50)),
                ("group", models.CharField(max_length=50)),
                ("explanation", models.TextField(blank=True, max_length=2000)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("shipped", "Shipped"),
                            ("file", "File"),
                            ("expert", "Expert"),
                            ("unanimous", "Unanimous"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("doubtful", "Doubtful"),
                            ("retired", "Retired"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("confirmed", models.BooleanField(default=False)),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="gold",
                        to="crowd.stage",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("free__gt", 0)), fields=["stage", "lane", "turn"], name="queue"
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("unread", True)), fields=["stage", "subject"], name="unread"
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("out_of_workers", True)), fields=["stage"], name="cut_short"
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(fields=["stage", "state", "applies"], name="question_states"),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(fields=("subject", "key"), name="asked_once"),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.UniqueConstraint(fields=("campaign", "key"), name="one_stage_a_key"),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.CheckConstraint(
                condition=models.Q(("max_votes__gte", models.F("votes"))),
                name="votes_within_most",
                violation_error_message="The most votes cannot be fewer than the usual votes.",
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "budget__gte",
                        django.db.models.expressions.CombinedExpression(
                            models.F("spent"), "+", models.F("reserved")
                        ),
                    )
                ),
                name="budget_holds",
                violation_error_message="The budget cannot be less than is spent and reserved.",
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(("page_size__gt", models.F("gold_per_page"))),
                name="page_has_real_questions",
                violation_error_message="A page needs more questions than it has gold.",
            ),
        ),
        migrations.AddConstraint(
            model_name="worker",
            constraint=models.UniqueConstraint(
                fields=("campaign", "marketplace", "identity"), name="one_worker_a_person"
            ),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("worker", "stage"), name="one_standing"),
        ),
        migrations.AddIndex(
            model_name="hit",
            index=models.Index(fields=["worker", "state"], name="hits_of_worker"),
        ),
        migrations.AddIndex(
            model_name="hit",
            index=models.Index(fields=["stage", "purpose"], name="hits_of_stage"),
        ),
        migrations.AddIndex(
            model_name="hit",
            index=models.Index(fields=["stage", "state", "deadline"], name="hit_deadlines"),
        ),
        migrations.AddIndex(
            model_name="hit",
            index=models.Index(
                condition=models.Q(("owed__gt", 0)), fields=["stage"], name="hits_owed"
            ),
        ),
        migrations.AddConstraint(
            model_name="hit",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "open")), fields=("worker",), name="one_open_hit"
            ),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(fields=("worker", "kind"), name="one_flag_a_kind"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("hit", "after"), name="credited_once"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("question", "worker"), name="answered_once"),
        ),
        migrations.AddIndex(
            model_name="gold",
            index=models.Index(
                fields=["stage", "state", "kind", "group", "question"], name="gold_groups"
            ),
        ),
    ]
