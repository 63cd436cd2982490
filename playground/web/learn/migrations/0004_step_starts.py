import json
from datetime import UTC, datetime
from typing import Any

from django.db import migrations


def find_step_starts(apps: Any, _: Any) -> None:
    """Of an attempt under way, only the step on show has a known start: its first change since it was turned to."""
    attempts = apps.get_model("learn", "Attempt").objects.exclude(step_id="").select_related("lesson_version")
    for attempt in attempts.iterator():
        since = datetime.fromtimestamp(attempt.step_since_ms / 1000, UTC)
        states = attempt.earlierstate_set.filter(entry__created_at__gte=since).order_by("version")
        if first := states.values_list("version", "entry__time_ms").first():
            number = [step["id"] for step in json.loads(attempt.lesson_version.content)["steps"]].index(attempt.step_id)
            attempt.stepstart_set.create(step_id=attempt.step_id, number=number, version=first[0], time_ms=first[1])


class Migration(migrations.Migration):
    dependencies = [("learn", "0003_going_back")]

    operations = [migrations.RunPython(find_step_starts, migrations.RunPython.noop)]
