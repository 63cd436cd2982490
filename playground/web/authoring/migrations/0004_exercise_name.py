from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def read_names_from_slugs(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    exercises = apps.get_model("authoring", "Exercise").objects.using(schema_editor.connection.alias)
    for slug in list(exercises.values_list("slug", flat=True)):
        exercises.filter(slug=slug).update(name=slug.partition("_")[0])


class Migration(migrations.Migration):
    dependencies = [("authoring", "0003_published_files")]

    operations = [
        migrations.AddField(
            model_name="exercise",
            name="name",
            field=models.CharField(default="", help_text="Of the folder in its zip.", max_length=100),
            preserve_default=False,
        ),
        migrations.RunPython(read_names_from_slugs, migrations.RunPython.noop),
    ]
