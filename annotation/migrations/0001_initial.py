import secrets

import django.contrib.auth.models
import django.contrib.auth.validators
import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotation.models.projects


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Chunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("offer", models.TextField(db_index=True)),
                ("work", models.TextField()),
                ("setting", models.TextField()),
                ("items", models.BinaryField()),
                ("result", models.BinaryField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Provider",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.SlugField(unique=True)),
                (
                    "kind",
                    models.TextField(
                        choices=[("chat", "chat"), ("pooling", "pooling"), ("transformers", "transformers")]
                    ),
                ),
                ("location", models.TextField()),
                ("model", models.TextField(blank=True)),
                ("key", models.TextField(blank=True)),
                ("allow_remote_code", models.BooleanField(default=False)),
                ("options", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("kind__in", ["chat", "pooling", "transformers"])),
                        name="provider_kind_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SignInAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name_hash", models.CharField(db_index=True, max_length=64)),
                ("address", models.TextField(db_index=True)),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("secret_hash", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("secret_hash", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                ("resets_password", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(help_text="The short name in addresses and commands.", unique=True)),
                ("name", models.CharField(max_length=100)),
                (
                    "guidelines",
                    models.TextField(
                        blank=True,
                        default="Judge each step by itself, given the problem and the steps before it.\nA right final answer does not make a step right, and a wrong one does not make every step wrong.\n\n### Positive\nThe step is correct, you can check it without much effort, and it moves the solution forward.\n\n> *Solve $3x + 4 = 19$.* Subtracting 4 from both sides gives $3x = 15$.\n\n### Neutral\nNothing in the step is false, but it makes no progress: it restates the problem, repeats an earlier step,\nor is only a heading or a remark.\n\n> *Solve $3x + 4 = 19$.* This is an equation, and we need to find $x$.\n\n### Negative\nThe step holds a false statement, a slip in a calculation, a conclusion that does not follow, or a leap too large\nto check. One false claim makes the whole step negative.\n\n> *Solve $3x + 4 = 19$.* Dividing both sides by 3 gives $x + 4 = \\frac{19}{3}$.\n\n### When in doubt\n- A sound step down a path that later fails is still positive.\n- An unusual method is fine when it is valid.\n- Spelling and layout do not count, unless they change the meaning.\n- The reference answer can be wrong. Trust what you have checked yourself.\n",
                        help_text="Markdown, with LaTeX.",
                    ),
                ),
                ("guidelines_version", models.PositiveIntegerField(default=1)),
                (
                    "mode",
                    models.TextField(
                        choices=[
                            ("first_error", "first error"),
                            ("every_step", "every step"),
                            ("candidates", "candidates"),
                        ],
                        default="first_error",
                        help_text="Stop at the first error, rate every step, or rate several candidates at each step.",
                    ),
                ),
                (
                    "alternatives",
                    models.TextField(
                        choices=[("off", "off"), ("optional", "optional"), ("required", "required")],
                        default="optional",
                        help_text="After a negative, rate other steps that could stand there, where there are any.",
                    ),
                ),
                (
                    "correction",
                    models.TextField(
                        choices=[("off", "off"), ("optional", "optional"), ("required", "required")],
                        default="optional",
                        help_text="After a negative, write the corrected step.",
                    ),
                ),
                (
                    "error_kind",
                    models.TextField(
                        choices=[("off", "off"), ("optional", "optional"), ("required", "required")],
                        default="optional",
                        help_text="After a negative, name the kind of error.",
                    ),
                ),
                (
                    "critique",
                    models.TextField(
                        choices=[("off", "off"), ("optional", "optional"), ("required", "required")],
                        default="optional",
                        help_text="After a negative, say briefly what is wrong.",
                    ),
                ),
                (
                    "error_kinds",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=100),
                        blank=True,
                        default=annotation.models.projects._default_error_kinds,
                        size=None,
                    ),
                ),
                (
                    "reuse_prefixes",
                    models.BooleanField(
                        default=True,
                        help_text="Serve a problem's solutions together, carry a person's ratings over identical opening steps, and skip solutions whose first error is already known.",
                    ),
                ),
                (
                    "hide_answer",
                    models.BooleanField(default=False, help_text="Keep the reference answer from annotators."),
                ),
                (
                    "lease_minutes",
                    models.PositiveIntegerField(
                        default=60,
                        help_text="After this long without a label, a solution may go to someone else.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                    ),
                ),
                (
                    "grader",
                    models.TextField(
                        choices=[("math", "math"), ("exact", "exact"), ("choice", "choice"), ("file", "file")],
                        default="math",
                        help_text="How a final answer is compared with the reference answer.",
                    ),
                ),
                (
                    "label_source",
                    models.TextField(
                        choices=[("human", "human"), ("model", "model"), ("all", "all")],
                        default="human",
                        help_text="Whose labels training and exports use unless told otherwise.",
                    ),
                ),
                (
                    "screening",
                    models.BooleanField(default=False, help_text="New annotators pass a test on gold items first."),
                ),
                (
                    "screening_items",
                    models.PositiveIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "pass_mark",
                    models.FloatField(
                        default=0.75,
                        help_text="The share of gold items to get right, in screening and after.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "gold_rate",
                    models.FloatField(
                        default=0.05,
                        help_text="The share of assignments that are hidden gold, while there is any.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "pause_on_low_accuracy",
                    models.BooleanField(
                        default=False,
                        help_text="Pause, and not only flag, someone who is below the pass mark by more than chance.",
                    ),
                ),
                (
                    "break_ties",
                    models.BooleanField(default=True, help_text="Ask for one more review when an overlap disagrees."),
                ),
                ("secret", models.CharField(default=secrets.token_hex, editable=False, max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("mode__in", ["first_error", "every_step", "candidates"])),
                        name="project_mode_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("alternatives__in", ["off", "optional", "required"])),
                        name="project_alternatives_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("correction__in", ["off", "optional", "required"])),
                        name="project_correction_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("error_kind__in", ["off", "optional", "required"])),
                        name="project_error_kind_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("critique__in", ["off", "optional", "required"])),
                        name="project_critique_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("grader__in", ["math", "exact", "choice", "file"])),
                        name="project_grader_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("label_source__in", ["human", "model", "all"])),
                        name="project_label_source_known",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="AuditEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="annotation.project",
                    ),
                ),
                ("actor", models.TextField()),
                ("action", models.TextField()),
                ("detail", models.JSONField(blank=True, default=dict)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [models.Index(fields=["project", "id"], name="event_in_order")],
            },
        ),
        migrations.CreateModel(
            name="GuidelineVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guideline_versions",
                        to="annotation.project",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                ("author", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "number"), name="one_guideline_version_a_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="annotation.project"
                    ),
                ),
                (
                    "role",
                    models.TextField(
                        choices=[("annotator", "annotator"), ("reviewer", "reviewer"), ("admin", "admin")]
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=100)),
                ("secret_hash", models.CharField(max_length=64, unique=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("expires_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("role__in", ["annotator", "reviewer", "admin"])),
                        name="invitation_role_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="annotation.project"
                    ),
                ),
                ("kind", models.TextField()),
                ("arguments", models.JSONField()),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("queued", "queued"),
                            ("running", "running"),
                            ("done", "done"),
                            ("failed", "failed"),
                            ("cancelled", "cancelled"),
                        ],
                        default="queued",
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("stage", models.TextField(blank=True)),
                ("result", models.JSONField(blank=True, null=True)),
                ("error", models.TextField(blank=True, null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("state__in", ("queued", "running"))), fields=["id"], name="job_unfinished"
                    )
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("state__in", ["queued", "running", "done", "failed", "cancelled"])),
                        name="job_state_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Autopilot",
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
                ("enabled", models.BooleanField(default=False)),
                ("settings", models.JSONField(blank=True, default=dict)),
                (
                    "started_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.job",
                    ),
                ),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("retry_at", models.DateTimeField(blank=True, null=True)),
                ("models_trained", models.PositiveIntegerField(default=0)),
                ("reviews_at_training", models.BigIntegerField(default=0)),
                ("exhausted_at", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="annotation.project",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "role",
                    models.TextField(
                        choices=[("annotator", "annotator"), ("reviewer", "reviewer"), ("admin", "admin")]
                    ),
                ),
                ("paused", models.BooleanField(default=False)),
                ("excluded", models.BooleanField(default=False)),
                (
                    "standing",
                    models.TextField(
                        choices=[("new", "new"), ("passed", "passed"), ("failed", "failed")], default="new"
                    ),
                ),
                ("measured_since", models.DateTimeField(default=django.utils.timezone.now)),
                ("guidelines_seen", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "user"), name="one_membership_a_person"),
                    models.CheckConstraint(
                        condition=models.Q(("role__in", ["annotator", "reviewer", "admin"])),
                        name="membership_role_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("standing__in", ["new", "passed", "failed"])),
                        name="membership_standing_known",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Problem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="problems",
                        to="annotation.project",
                    ),
                ),
                ("position", models.BigIntegerField()),
                ("text", models.TextField()),
                ("text_hash", models.CharField(db_collation="C", max_length=64)),
                ("key", models.CharField(db_collation="C", max_length=64)),
                ("answer", models.TextField(blank=True, null=True)),
                ("reference_solution", models.TextField(blank=True, null=True)),
                ("split", models.TextField(choices=[("train", "train"), ("test", "test")], default="train")),
                ("external_id", models.JSONField(blank=True, null=True)),
                ("meta", models.JSONField(blank=True, default=dict)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["key"], name="problem_by_key"),
                    models.Index(fields=["project", "position"], name="problem_in_import_order"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("text_hash", "project"), name="one_problem_a_text"),
                    models.CheckConstraint(
                        condition=models.Q(("split__in", ["train", "test"])), name="problem_split_known"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="CandidateStep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "problem",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="candidate_steps",
                        to="annotation.problem",
                    ),
                ),
                ("after", models.CharField(db_collation="C", max_length=64)),
                ("through", models.CharField(db_collation="C", max_length=64)),
                ("text", models.TextField()),
                ("generator", models.TextField(blank=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("problem", "after", "through"), name="one_candidate_a_text")
                ],
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "problem",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.problem",
                    ),
                ),
                ("after", models.CharField(db_collation="C", max_length=64)),
                ("key", models.CharField(max_length=16)),
                ("number", models.PositiveSmallIntegerField()),
                ("run", models.UUIDField(db_index=True)),
                ("spent", models.PositiveIntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("problem", "after", "key", "number"), name="one_proposal_a_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="Recipe",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recipes",
                        to="annotation.project",
                    ),
                ),
                ("key", models.CharField(max_length=16)),
                ("plan", models.JSONField()),
                ("model", models.TextField(blank=True)),
                ("used_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "key"), name="one_recipe_a_key")],
            },
        ),
        migrations.CreateModel(
            name="RewardModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reward_models",
                        to="annotation.project",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("kind", models.TextField(choices=[("prm", "prm"), ("orm", "orm")])),
                ("backend", models.TextField(blank=True)),
                ("files", models.JSONField(blank=True, default=dict)),
                ("origin", models.JSONField(blank=True, default=dict)),
                ("inputs", models.JSONField(blank=True, default=dict)),
                ("figures", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "name"), name="one_model_a_name"),
                    models.CheckConstraint(condition=models.Q(("kind__in", ["prm", "orm"])), name="model_kind_known"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rounds",
                        to="annotation.project",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "model",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rounds",
                        to="annotation.rewardmodel",
                    ),
                ),
                ("plan", models.JSONField()),
                (
                    "state",
                    models.TextField(
                        choices=[("open", "open"), ("paused", "paused"), ("closed", "closed")], default="open"
                    ),
                ),
                ("priority", models.IntegerField(default=0)),
                (
                    "only_for",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), blank=True, default=list, size=None
                    ),
                ),
                ("notes", models.JSONField(blank=True, default=list)),
                (
                    "created_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "number"), name="one_round_a_number"),
                    models.CheckConstraint(
                        condition=models.Q(("state__in", ["open", "paused", "closed"])), name="round_state_known"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="annotation.project",
                    ),
                ),
                (
                    "action",
                    models.TextField(
                        choices=[
                            ("started", "started"),
                            ("changed", "changed"),
                            ("stopped", "stopped"),
                            ("trained", "trained"),
                            ("not_trained", "not trained"),
                            ("promoted", "promoted"),
                            ("not_promoted", "not promoted"),
                            ("picked", "picked"),
                            ("not_picked", "not picked"),
                            ("approved", "approved"),
                            ("rejected", "rejected"),
                            ("failed", "failed"),
                        ]
                    ),
                ),
                ("reason", models.TextField()),
                ("figures", models.JSONField(blank=True, default=dict)),
                (
                    "round",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="decisions",
                        to="annotation.round",
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.rewardmodel",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [models.Index(fields=["project", "id"], name="decision_in_order")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "action__in",
                                [
                                    "started",
                                    "changed",
                                    "stopped",
                                    "trained",
                                    "not_trained",
                                    "promoted",
                                    "not_promoted",
                                    "picked",
                                    "not_picked",
                                    "approved",
                                    "rejected",
                                    "failed",
                                ],
                            )
                        ),
                        name="decision_action_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "recipe",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="samples",
                        to="annotation.recipe",
                    ),
                ),
                (
                    "problem",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.problem",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("run", models.UUIDField(db_index=True)),
                ("spent", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                ("reasoning", models.TextField(blank=True)),
                ("cut_off", models.BooleanField()),
                ("pending", models.BooleanField(default=True)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("pending", True)), fields=["recipe"], name="sample_pending")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("recipe", "problem", "number"), name="one_sample_a_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="snapshots",
                        to="annotation.project",
                    ),
                ),
                ("name", models.TextField()),
                ("format", models.TextField()),
                ("filters", models.JSONField()),
                ("sha256", models.CharField(max_length=64)),
                ("size", models.BigIntegerField()),
                ("path", models.TextField()),
                ("notes", models.JSONField(blank=True, default=list)),
                ("key", models.UUIDField(unique=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "name"), name="one_snapshot_a_name")],
            },
        ),
        migrations.CreateModel(
            name="Solution",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="solutions",
                        to="annotation.project",
                    ),
                ),
                (
                    "problem",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="solutions", to="annotation.problem"
                    ),
                ),
                ("position", models.BigIntegerField()),
                ("digest", models.CharField(db_collation="C", max_length=64)),
                ("steps", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ("step_count", models.PositiveIntegerField()),
                ("final_answer", models.TextField(blank=True, null=True)),
                ("final_answer_stated", models.BooleanField(db_default=False, default=False)),
                (
                    "outcome",
                    models.TextField(
                        choices=[
                            ("correct", "correct"),
                            ("wrong", "wrong"),
                            ("no_answer", "no answer"),
                            ("unknown", "unknown"),
                        ]
                    ),
                ),
                (
                    "file_outcome",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("correct", "correct"),
                            ("wrong", "wrong"),
                            ("no_answer", "no answer"),
                            ("unknown", "unknown"),
                        ],
                        null=True,
                    ),
                ),
                ("overruled", models.BooleanField(default=False)),
            ],
            options={
                "indexes": [models.Index(fields=["project", "position"], name="solution_in_import_order")],
                "constraints": [
                    models.UniqueConstraint(fields=("digest", "project"), name="one_solution_a_digest"),
                    models.CheckConstraint(
                        condition=models.Q(("outcome__in", ["correct", "wrong", "no_answer", "unknown"])),
                        name="solution_outcome_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("file_outcome__in", ["correct", "wrong", "no_answer", "unknown"])),
                        name="solution_file_outcome_known",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="GoldItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="gold_items", to="annotation.project"
                    ),
                ),
                (
                    "solution",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="gold", to="annotation.solution"
                    ),
                ),
                ("accepted", django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None)),
                ("explanation", models.TextField(blank=True)),
                ("practice", models.BooleanField(default=False)),
                ("retired", models.BooleanField(default=False)),
                (
                    "created_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("accepted__len__gt", 0)), name="gold_accepts_something")
                ],
            },
        ),
        migrations.CreateModel(
            name="Occurrence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "solution",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="occurrences",
                        to="annotation.solution",
                    ),
                ),
                ("import_key", models.TextField(db_collation="C")),
                ("external_id", models.JSONField(blank=True, null=True)),
                ("generator", models.TextField(blank=True)),
                ("meta", models.JSONField(blank=True, default=dict)),
                ("scores", models.JSONField(blank=True, null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("solution", "import_key"), name="one_occurrence_a_record")
                ],
            },
        ),
        migrations.CreateModel(
            name="OutcomeChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "problem",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outcome_changes",
                        to="annotation.problem",
                    ),
                ),
                (
                    "solution",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.solution",
                    ),
                ),
                ("before", models.TextField(blank=True, null=True)),
                ("after", models.TextField(blank=True, null=True)),
                (
                    "changed_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "model",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="annotation.rewardmodel",
                    ),
                ),
                (
                    "solution",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="annotation.solution",
                    ),
                ),
                ("value", models.FloatField()),
                ("sort_key", models.FloatField()),
                (
                    "steps",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.FloatField(), blank=True, null=True, size=None
                    ),
                ),
                (
                    "classes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(), size=None),
                        blank=True,
                        null=True,
                        size=None,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["model", "-sort_key", "solution"], name="score_best_first")],
                "constraints": [models.UniqueConstraint(fields=("solution", "model"), name="one_score_a_model")],
            },
        ),
        migrations.CreateModel(
            name="StepSupply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="step_supply", to="annotation.project"
                    ),
                ),
                (
                    "provider",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.provider"
                    ),
                ),
                ("plan", models.JSONField()),
                ("ahead", models.PositiveIntegerField()),
                ("daily_budget", models.PositiveIntegerField()),
                ("spent", models.PositiveIntegerField(default=0)),
                ("spent_on", models.DateField(blank=True, null=True)),
                ("error", models.TextField(blank=True)),
                ("failed_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="TrainingSet",
            fields=[
                (
                    "model",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.rewardmodel",
                    ),
                ),
                ("problem_keys", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="UnscoredSolution",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="unscored",
                        to="annotation.rewardmodel",
                    ),
                ),
                (
                    "solution",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.solution",
                    ),
                ),
                ("reason", models.TextField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("solution", "model"), name="one_unscored_mark_a_model")
                ],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="annotation.project"
                    ),
                ),
                ("name", models.TextField()),
                ("path", models.TextField()),
                ("rejects_path", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="WebhookEndpoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="webhook_endpoints",
                        to="annotation.project",
                    ),
                ),
                ("url", models.TextField()),
                ("events", django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ("enabled", models.BooleanField(default=True)),
                ("disabled_reason", models.TextField(blank=True)),
                ("secret", models.TextField()),
                ("previous_secret", models.TextField(blank=True)),
                ("previous_secret_until", models.DateTimeField(blank=True, null=True)),
                ("paused_until", models.DateTimeField(blank=True, null=True)),
                ("sending_until", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "url"), name="one_endpoint_an_address")],
            },
        ),
        migrations.CreateModel(
            name="WebhookEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="webhook_events",
                        to="annotation.project",
                    ),
                ),
                ("public_id", models.TextField(unique=True)),
                ("type", models.TextField()),
                ("body", models.TextField()),
                (
                    "round",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="finish_event",
                        to="annotation.round",
                    ),
                ),
                ("addressed", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("addressed", False)), fields=["id"], name="webhook_event_new")
                ],
            },
        ),
        migrations.CreateModel(
            name="WebhookDelivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "endpoint",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="annotation.webhookendpoint",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="annotation.webhookevent",
                    ),
                ),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("pending", "pending"),
                            ("delivered", "delivered"),
                            ("failed", "failed"),
                            ("skipped", "skipped"),
                        ],
                        default="pending",
                    ),
                ),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("state", "pending")), fields=["due_at"], name="webhook_delivery_due"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("endpoint", "event"), name="one_delivery_an_event"),
                    models.CheckConstraint(
                        condition=models.Q(("state__in", ["pending", "delivered", "failed", "skipped"])),
                        name="webhook_delivery_state_known",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="WebhookAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "delivery",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to="annotation.webhookdelivery",
                    ),
                ),
                ("at", models.DateTimeField()),
                ("duration_ms", models.PositiveIntegerField()),
                ("status", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("error", models.TextField(blank=True)),
                ("reply", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.project",
                    ),
                ),
                (
                    "purpose",
                    models.TextField(
                        choices=[
                            ("work", "work"),
                            ("practice", "practice"),
                            ("screening", "screening"),
                            ("hidden_gold", "hidden gold"),
                        ],
                        default="work",
                    ),
                ),
                (
                    "gold",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="annotation.golditem",
                    ),
                ),
                ("round", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "solution",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.solution",
                    ),
                ),
                (
                    "problem",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.problem",
                    ),
                ),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("open", "open"),
                            ("submitted", "submitted"),
                            ("expired", "expired"),
                            ("late", "late"),
                            ("skipped", "skipped"),
                            ("sent_back", "sent back"),
                            ("replaced", "replaced"),
                        ],
                        default="open",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("protocol", models.JSONField()),
                ("guidelines", models.PositiveIntegerField()),
                ("sent_back", models.TextField(blank=True, db_default="")),
                ("gold_answer", models.JSONField(blank=True, null=True)),
                (
                    "carried",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.SmallIntegerField(), blank=True, default=list, size=None
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["annotator", "project", "id"], name="assignment_history"),
                    models.Index(fields=["annotator", "problem"], name="assignment_by_problem"),
                    models.Index(
                        condition=models.Q(("state", "sent_back")), fields=["annotator"], name="assignment_sent_back"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "open")),
                        fields=("project", "annotator"),
                        name="one_open_assignment",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("gold__isnull", False)),
                        fields=("gold", "annotator"),
                        name="one_gold_answer_a_person",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("state__in", ["open", "submitted", "expired", "late", "skipped", "sent_back", "replaced"])
                        ),
                        name="assignment_state_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("purpose__in", ["work", "practice", "screening", "hidden_gold"])),
                        name="assignment_purpose_known",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reviews",
                        to="annotation.project",
                    ),
                ),
                (
                    "solution",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reviews",
                        to="annotation.solution",
                    ),
                ),
                (
                    "assignment",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="review",
                        to="annotation.assignment",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reviews",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("annotator", models.TextField(blank=True)),
                ("source", models.TextField(choices=[("human", "human"), ("model", "model")])),
                (
                    "finish_reason",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("solution", "solution"),
                            ("found_error", "found error"),
                            ("give_up", "give up"),
                            ("bad_problem", "bad problem"),
                        ],
                        null=True,
                    ),
                ),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("elapsed_ms", models.BigIntegerField(blank=True, null=True)),
                ("round", models.IntegerField(blank=True, null=True)),
                ("binary", models.BooleanField(default=False)),
                ("quality_control", models.BooleanField(default=False)),
                ("screening", models.BooleanField(default=False)),
                ("comment", models.TextField(blank=True)),
                (
                    "report",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("bad_problem", "bad problem"),
                            ("wrong_reference", "wrong reference"),
                            ("bad_cuts", "bad cuts"),
                        ],
                        null=True,
                    ),
                ),
                ("report_closed_at", models.DateTimeField(blank=True, null=True)),
                ("meta", models.JSONField(blank=True, default=dict)),
                ("first_error", models.PositiveIntegerField(blank=True, null=True)),
                ("positives", models.IntegerField(default=0)),
                ("neutrals", models.IntegerField(default=0)),
                ("negatives", models.IntegerField(default=0)),
                ("carried_positives", models.IntegerField(default=0)),
                ("carried_neutrals", models.IntegerField(default=0)),
                ("carried_negatives", models.IntegerField(default=0)),
                ("active_ms", models.BigIntegerField(blank=True, null=True)),
                ("carried_ms", models.BigIntegerField(default=0)),
                ("unsure", models.BooleanField(default=False)),
                ("on_own_steps", models.BooleanField(default=False)),
                ("timed_ratings", models.IntegerField(db_default=0, default=0)),
                ("too_fast", models.IntegerField(db_default=0, default=0)),
                ("late", models.BooleanField(default=False)),
                ("adjudicated", models.BooleanField(db_default=False, default=False)),
                ("excluded", models.BooleanField(db_default=False, default=False)),
                ("outdated", models.BooleanField(db_default=False, default=False)),
                ("guidelines", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "counts",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.ExpressionWrapper(
                            models.Q(
                                ("excluded", False),
                                ("finish_reason__isnull", False),
                                ("late", False),
                                ("outdated", False),
                                ("quality_control", False),
                                ("screening", False),
                            ),
                            models.BooleanField(),
                        ),
                        output_field=models.BooleanField(),
                    ),
                ),
                ("writer", models.CharField(blank=True, max_length=64)),
                ("version", models.PositiveIntegerField(default=0)),
                ("import_key", models.TextField(blank=True, db_collation="C", null=True)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("excluded", True)), fields=["project"], name="review_excluded"),
                    models.Index(fields=["project", "id"], name="review_in_order"),
                    models.Index(fields=["user", "project", "finished_at"], name="review_by_user"),
                    models.Index(
                        condition=models.Q(("report__isnull", False)), fields=["project", "id"], name="review_reported"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("solution", "import_key"), name="one_review_a_record"),
                    models.CheckConstraint(
                        condition=models.Q(("source__in", ["human", "model"])), name="review_source_known"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("finish_reason__in", ["solution", "found_error", "give_up", "bad_problem"])
                        ),
                        name="review_finish_reason_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("report__in", ["bad_problem", "wrong_reference", "bad_cuts"])),
                        name="review_report_known",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="annotation.review",
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("candidate", models.PositiveSmallIntegerField(default=0)),
                ("rating", models.SmallIntegerField(blank=True, null=True)),
                ("text", models.TextField(blank=True, null=True)),
                ("written", models.BooleanField(default=False)),
                ("chosen", models.BooleanField(default=False)),
                ("unsure", models.BooleanField(default=False)),
                ("carried", models.BooleanField(default=False)),
                ("error_kind", models.TextField(blank=True)),
                ("critique", models.TextField(blank=True)),
                ("elapsed_ms", models.BigIntegerField(blank=True, null=True)),
                ("active_ms", models.BigIntegerField(blank=True, null=True)),
                ("meta", models.JSONField(blank=True, default=dict)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("review", "position", "candidate"), name="one_label_a_step"),
                    models.CheckConstraint(condition=models.Q(("rating__in", (1, 0, -1))), name="label_rating_known"),
                ],
            },
        ),
        migrations.CreateModel(
            name="LabelRevision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="revisions", to="annotation.review"
                    ),
                ),
                ("before", models.JSONField()),
                (
                    "changed_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="RoundItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.project",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="annotation.round"
                    ),
                ),
                (
                    "solution",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="item", to="annotation.solution"
                    ),
                ),
                (
                    "problem",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.problem"
                    ),
                ),
                ("reason", models.TextField()),
                ("score", models.FloatField(blank=True, null=True)),
                ("overlap", models.PositiveSmallIntegerField()),
                ("free_places", models.PositiveSmallIntegerField()),
                ("tie_broken", models.BooleanField(default=False)),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "settled_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.review",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("free_places__gt", 0), ("settled_by__isnull", True), ("withdrawn", False)),
                        fields=["round", "id"],
                        name="item_waiting",
                    )
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("free_places__lte", models.F("overlap"))), name="places_fit_overlap"
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="project",
            name="current_model",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.rewardmodel",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="item",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="assignments",
                to="annotation.rounditem",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("item", "annotator"), name="one_assignment_a_person"),
        ),
    ]
