import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0002_receipts_and_former_members"),
    ]

    operations = [
        migrations.CreateModel(
            name="ClosedDays",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                ("until", models.DateField()),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("annotator", models.TextField(blank=True)),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("bad_problem", "bad problem"),
                            ("wrong_reference", "wrong reference"),
                            ("bad_cuts", "bad cuts"),
                        ]
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(blank=True, default=django.utils.timezone.now, null=True)),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("open", "open"),
                            ("closed", "closed"),
                            ("upheld", "upheld"),
                            ("withdrawn", "withdrawn"),
                        ],
                        default="open",
                    ),
                ),
                ("decided_at", models.DateTimeField(blank=True, null=True)),
                ("decided_by", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("annotator", models.TextField()),
                ("day", models.DateField()),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("review", "review"),
                            ("gold", "gold"),
                            ("screening", "screening"),
                            ("revision", "revision"),
                            ("ruling", "ruling"),
                        ]
                    ),
                ),
                ("late", models.BooleanField(default=False)),
                ("ratings", models.IntegerField(default=0)),
                ("carried", models.IntegerField(default=0)),
                ("rating_ms", models.BigIntegerField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="TimeSpan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("annotator", models.TextField()),
                ("day", models.DateField()),
                ("ended_at", models.DateTimeField()),
                ("elapsed_ms", models.BigIntegerField()),
                ("active_ms", models.BigIntegerField(blank=True, null=True)),
                ("clock", models.CharField(blank=True, max_length=64)),
                ("clock_elapsed_ms", models.BigIntegerField(blank=True, null=True)),
                ("clock_active_ms", models.BigIntegerField(blank=True, null=True)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="assignment",
            name="assignment_sent_back",
        ),
        migrations.RemoveIndex(
            model_name="review",
            name="review_reported",
        ),
        migrations.AddField(
            model_name="assignment",
            name="opened_at",
            field=models.DateTimeField(
                db_default=django.db.models.functions.datetime.Now(), default=django.utils.timezone.now
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="draft",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="review",
            name="influenced",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="review",
            name="revised_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="review",
            name="sent_back",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="review",
            name="versions",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="rounditem",
            name="solution",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="items",
                related_query_name="item",
                to="annotation.solution",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("state__in", ("open", "sent_back"))),
                fields=["project", "annotator"],
                name="assignment_held",
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("assignment__isnull", False), ("finish_reason__isnull", False)),
                fields=["project", "round", "counts"],
                name="review_in_round",
            ),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("sent_back", ""), _negated=True), fields=["project"], name="review_sent_back"
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="assignment",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="reports",
                to="annotation.assignment",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="problem",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reports",
                to="annotation.problem",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reports",
                to="annotation.project",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="solution",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="reports", to="annotation.solution"
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="assignment",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.assignment",
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.project"
            ),
        ),
        migrations.AddField(
            model_name="submission",
            name="user",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="timespan",
            name="assignment",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.assignment",
            ),
        ),
        migrations.AddField(
            model_name="timespan",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.project"
            ),
        ),
        migrations.AddField(
            model_name="timespan",
            name="user",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(fields=["project", "state", "id"], name="report_in_order"),
        ),
        migrations.AddIndex(
            model_name="report",
            index=models.Index(
                condition=models.Q(("kind", "bad_problem"), ("state__in", ("open", "upheld"))),
                fields=["problem"],
                name="report_stops_problem",
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind__in", ["bad_problem", "wrong_reference", "bad_cuts"])),
                name="report_kind_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.CheckConstraint(
                condition=models.Q(("state__in", ["open", "closed", "upheld", "withdrawn"])), name="report_state_known"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["project", "day"], name="submission_by_day"),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind__in", ["review", "gold", "screening", "revision", "ruling"])),
                name="submission_kind_known",
            ),
        ),
        migrations.AddIndex(
            model_name="timespan",
            index=models.Index(fields=["project", "day"], name="span_by_day"),
        ),
        migrations.AddIndex(
            model_name="timespan",
            index=models.Index(fields=["user", "ended_at"], name="span_by_person"),
        ),
    ]
