from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def read_purposes_from_slugs(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A lesson's slug had no underscore, an exercise's one, and a bench's two."""
    attempts = apps.get_model("learn", "Attempt").objects.using(schema_editor.connection.alias)
    attempts.filter(slug="").update(purpose="sandbox")
    attempts.filter(slug__regex="_.*_").update(purpose="bench")


def mark_uploads_as_replacing(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Early uploads replaced a file without asking. The studio replays them from the journal."""
    entries = apps.get_model("learn", "JournalEntry").objects.using(schema_editor.connection.alias)
    early = entries.filter(attempt__purpose="bench", input__type="upload", status=0)
    for entry in early.exclude(input__has_key="replaces"):
        entries.filter(id=entry.id).update(input=entry.input | {"replaces": True})


class Migration(migrations.Migration):
    dependencies = [("learn", "0004_step_starts")]

    operations = [
        migrations.RemoveConstraint(model_name="attempt", name="one_attempt_for_a_lesson"),
        migrations.AddField(
            model_name="attempt",
            name="purpose",
            field=models.CharField(
                choices=[("lesson", "Lesson"), ("sandbox", "Sandbox"), ("bench", "Bench")],
                default="lesson",
                max_length=20,
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="attempt",
            name="number",
            field=models.PositiveIntegerField(
                default=1, help_text="Of several attempts at one slug, the highest is in use."
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(fields=("learner", "slug", "number"), name="one_attempt_of_a_number"),
        ),
        migrations.RunPython(read_purposes_from_slugs, migrations.RunPython.noop),
        migrations.RunPython(mark_uploads_as_replacing, migrations.RunPython.noop),
    ]
