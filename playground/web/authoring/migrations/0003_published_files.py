from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_published_files(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A draft that has not changed since it was published holds the published files."""
    exercises = apps.get_model("authoring", "Exercise").objects.using(schema_editor.connection.alias)
    for exercise in exercises.filter(published_revision=models.F("revision")):
        kept = exercise.earlier.create(occasion="published")
        for file in exercise.files.all():
            kept.files.create(name=file.name, content=file.content)


class Migration(migrations.Migration):
    dependencies = [("authoring", "0002_earlier_drafts")]

    operations = [migrations.RunPython(keep_published_files, migrations.RunPython.noop)]
