from hashlib import sha256

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def hash_keys(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    keys = apps.get_model("sessions", "Session").objects.values_list("session_key", flat=True)
    with schema_editor.connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE django_session SET session_key = %s WHERE session_key = %s",
            [(sha256(key.encode()).hexdigest()[:40], key) for key in keys],
        )


class Migration(migrations.Migration):
    dependencies = (("accounts", "0001_initial"), ("sessions", "0001_initial"))
    operations = (migrations.RunPython(hash_keys),)
