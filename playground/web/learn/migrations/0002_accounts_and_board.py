import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("learn", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="active_ms",
            field=models.BigIntegerField(default=0, help_text="Wall-clock time of the last input."),
        ),
        migrations.AddField(
            model_name="attempt",
            name="hints_used",
            field=models.PositiveIntegerField(default=0, help_text="Outlives a reset."),
        ),
        migrations.AddField(
            model_name="attempt",
            name="last_error",
            field=models.CharField(blank=True, default="", help_text="If the last command failed.", max_length=300),
        ),
        migrations.AddField(
            model_name="attempt",
            name="mistake",
            field=models.CharField(blank=True, default="", help_text="The id of a wrong attempt.", max_length=100),
        ),
        migrations.AddField(
            model_name="attempt",
            name="step_since_ms",
            field=models.BigIntegerField(default=0, help_text="Wall-clock time of turning to the step."),
        ),
        migrations.AddField(
            model_name="attempt",
            name="unmet_goals",
            field=models.JSONField(default=list, help_text="Of the step on show."),
        ),
        migrations.AddField(
            model_name="journalentry",
            name="is_large",
            field=models.BooleanField(default=False, help_text="Only the newest large entries are kept whole."),
        ),
        migrations.AddField(
            model_name="learner",
            name="user",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="learner",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
