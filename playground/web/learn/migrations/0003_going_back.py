import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("learn", "0002_accounts_and_board"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="revealed_steps",
            field=models.JSONField(default=list, help_text="Those whose explanation has been opened."),
        ),
        migrations.AddField(
            model_name="attempt",
            name="timeline",
            field=models.PositiveIntegerField(
                default=0, help_text="Rises when an input may have turned the clock back."
            ),
        ),
        migrations.AddField(
            model_name="attempt",
            name="wait",
            field=models.JSONField(
                help_text="Of a last command that waited: id, end of its playing, and steps finished before.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="earlierstate",
            name="undone_at",
            field=models.PositiveBigIntegerField(help_text="The version of the `UndoneState` that has it.", null=True),
        ),
        migrations.AddField(
            model_name="journalentry",
            name="step_id",
            field=models.CharField(
                help_text="The step on show. Null if it was not recorded.", max_length=100, null=True
            ),
        ),
        migrations.AddField(
            model_name="journalentry",
            name="unmet_goals",
            field=models.JSONField(help_text="Of that step, just after the input.", null=True),
        ),
        migrations.CreateModel(
            name="UndoneState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.CharField(help_text="The earliest change that was undone.", max_length=200)),
                ("version", models.PositiveBigIntegerField()),
                ("time_ms", models.BigIntegerField()),
                ("attempt", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learn.attempt")),
            ],
        ),
        migrations.CreateModel(
            name="StepStart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step_id", models.CharField(max_length=100)),
                ("number", models.PositiveIntegerField(help_text="The step's place in its lesson.")),
                ("version", models.PositiveBigIntegerField()),
                ("time_ms", models.BigIntegerField()),
                ("attempt", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="learn.attempt")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("attempt", "step_id"), name="a_step_starts_once")],
            },
        ),
    ]
