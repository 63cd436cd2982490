"""Rows that the released version wrote get the fields that were added since."""

from uuid import uuid4

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

RELEASED = [("learn", "0004_step_starts"), ("authoring", "0003_published_files")]
PURPOSES = {
    "": "sandbox",
    "annotations": "lesson",
    "my-task_a1b2c3d4": "lesson",
    "my-task_a1b2c3d4_start": "bench",
    "my-task_a1b2c3d4_solution": "bench",
    "my-task_a1b2c3d4_trial": "bench",
}


def migrate(targets=None):
    executor = MigrationExecutor(connection)
    return executor.migrate(targets or executor.loader.graph.leaf_nodes()).apps


@pytest.mark.django_db(transaction=True)
def test_attempts_get_their_purpose_and_exercises_their_name():
    try:
        old = migrate(RELEASED)
        learner = old.get_model("learn", "Learner").objects.create(id=uuid4())
        for slug in PURPOSES:
            attempt = learner.attempt_set.create(slug=slug, stamp=uuid4(), start_ms=0, clock_ms=0)
        attempt.journal.create(version=1, time_ms=0, status=0, input={"type": "upload"}, output=[])
        old.get_model("auth", "User").objects.create().exercises.create(slug="my-task_a1b2c3d4")
    finally:
        new = migrate()
    attempts = new.get_model("learn", "Attempt").objects
    assert dict(attempts.filter(number=1).values_list("slug", "purpose")) == PURPOSES
    assert new.get_model("learn", "JournalEntry").objects.get().input == {"type": "upload", "replaces": True}
    assert new.get_model("authoring", "Exercise").objects.get().name == "my-task"
