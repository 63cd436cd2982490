import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("slug", models.SlugField(blank=True, db_index=False, max_length=100)),
                (
                    "version",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Rises with each save, for the optimistic check."
                    ),
                ),
                (
                    "start_version",
                    models.PositiveBigIntegerField(default=0, help_text="The version at the start or the last reset."),
                ),
                ("stamp", models.UUIDField(help_text="Names the saved state in the workers' caches.")),
                ("start_ms", models.BigIntegerField(help_text="Virtual time at the start or the last reset.")),
                ("clock_ms", models.BigIntegerField(help_text="Virtual time at the anchor.")),
                (
                    "anchor_ms",
                    models.BigIntegerField(help_text="Wall-clock time; null while the clock stands.", null=True),
                ),
                ("paused", models.BooleanField(default=False)),
                ("step_id", models.CharField(blank=True, max_length=100)),
                (
                    "finished_steps",
                    models.JSONField(default=dict, help_text="The wall-clock time of each, by step id."),
                ),
                (
                    "predictions",
                    models.JSONField(default=dict, help_text="The choice that the learner made, by step id."),
                ),
                ("hints_shown", models.JSONField(default=dict, help_text="How many, by step id.")),
                ("completed_at", models.DateTimeField(help_text="Outlives a reset.", null=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Learner",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="LessonVersion",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("content", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="JournalEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("command_id", models.CharField(max_length=64)),
                ("version", models.PositiveBigIntegerField()),
                ("time_ms", models.BigIntegerField()),
                ("status", models.IntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("input", models.JSONField()),
                ("output", models.JSONField()),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="journal", to="learn.attempt"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EarlierState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.CharField(help_text="The change, as the history lists it.", max_length=200)),
                ("version", models.PositiveBigIntegerField()),
                ("attempt", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learn.attempt")),
                ("entry", models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="learn.journalentry")),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="learner",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learn.learner"),
        ),
        migrations.AddField(
            model_name="attempt",
            name="lesson_version",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="learn.lessonversion"),
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=20)),
                ("since_version", models.PositiveBigIntegerField()),
                ("until_version", models.PositiveBigIntegerField(null=True)),
                ("data", models.BinaryField()),
                ("attempt", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learn.attempt")),
            ],
        ),
        migrations.AddIndex(
            model_name="journalentry",
            index=models.Index(fields=["attempt", "version"], name="learn_journ_attempt_673593_idx"),
        ),
        migrations.AddConstraint(
            model_name="journalentry",
            constraint=models.UniqueConstraint(fields=("attempt", "command_id"), name="a_command_runs_once"),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(fields=("learner", "slug"), name="one_attempt_for_a_lesson"),
        ),
    ]
