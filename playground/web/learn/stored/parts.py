"""A sandbox's stored parts, and the earlier states that keep old ones alive."""

from uuid import UUID

from playground.sandbox.storage.packing import Parts, is_delta
from playground.web.learn.models import Attempt, JournalEntry, Part
from playground.web.learn.stored import sql

EARLIER_STATES_KEPT = 50
_NO_STATE_NEEDS_IT = " AND ".join(
    f"""NOT EXISTS (SELECT 1 FROM learn_{table} state
    WHERE state.attempt_id = %s AND state.version >= since AND state.version < until)"""
    for table in ("earlierstate", "undonestate", "stepstart")
)
# A snapshot and its deltas share their `until_version`. They go together, so that a part is whole or else missing.
_DELETE_UNNEEDED = f"""DELETE FROM learn_part WHERE attempt_id = %s AND (
    since_version = until_version OR (name, until_version) IN (
        SELECT name, until FROM (
            SELECT name, MIN(since_version) AS since, until_version AS until FROM learn_part
            WHERE attempt_id = %s AND until_version IS NOT NULL GROUP BY name, until_version
        ) ended WHERE {_NO_STATE_NEEDS_IT}))"""


def parts_at(attempt_id: UUID, version: int) -> Parts:
    """Some are missing if a later save has dropped that state."""
    begun = Part.objects.filter(attempt_id=attempt_id, since_version__lte=version)
    saves: dict[str, list[bytes | memoryview]] = {}
    for name, data in begun.exclude(until_version__lte=version).order_by("id").values_list("name", "data"):
        saves.setdefault(name, []).append(data)
    return {name: b"".join(each) for name, each in saves.items()}


def keep_earlier_state(attempt: Attempt, entry: JournalEntry, version: int, label: str) -> None:
    """Keeps the state before a change for Undo, and drops the states for Redo."""
    if attempt.step_id:
        _keep_step_start(attempt, entry, version)
    sql.insert("learn_earlierstate", attempt_id=attempt.id, entry_id=entry.id, version=version, label=label)
    sql.execute("DELETE FROM learn_undonestate WHERE attempt_id = %s", attempt.id)
    surplus = """DELETE FROM learn_earlierstate WHERE attempt_id = %s AND (undone_at IS NOT NULL OR version <= (
        SELECT version FROM learn_earlierstate WHERE attempt_id = %s AND undone_at IS NULL
        ORDER BY version DESC LIMIT 1 OFFSET %s))"""
    sql.execute(surplus, attempt.id, attempt.id, EARLIER_STATES_KEPT)
    sql.execute(_DELETE_UNNEEDED, *[attempt.id] * 5)


def _keep_step_start(attempt: Attempt, entry: JournalEntry, version: int) -> None:
    """Drops the starts of later steps, unless the change is a skip, and any start that an Undo went back past."""
    assert attempt.lesson
    step_ids = [step.id for step in attempt.lesson.steps]
    number = step_ids.index(attempt.step_id)
    outdated = """DELETE FROM learn_stepstart WHERE attempt_id = %s AND (number > %s OR version >= (
        SELECT MIN(version) FROM learn_earlierstate WHERE attempt_id = %s AND undone_at IS NOT NULL))"""
    sql.execute(outdated, attempt.id, len(step_ids) if entry.input["type"] == "skip" else number, attempt.id)
    start = {"step_id": attempt.step_id, "number": number, "version": version, "time_ms": entry.time_ms}
    sql.insert("learn_stepstart", attempt_id=attempt.id, **start)


def add_saves(attempt: Attempt, saves: Parts) -> None:
    """A delta joins its part's rows. A snapshot ends them, and then the rows that no state needs are freed."""
    if ended := [name for name, data in saves.items() if not is_delta(data)]:
        ending = "UPDATE learn_part SET until_version = %s WHERE attempt_id = %s AND until_version IS NULL AND name IN "
        sql.execute(f"{ending}({', '.join(['%s'] * len(ended))})", attempt.version, attempt.id, *ended)
        sql.execute(_DELETE_UNNEEDED, *[attempt.id] * 5)
    for name, data in saves.items():
        sql.insert("learn_part", attempt_id=attempt.id, name=name, since_version=attempt.version, data=data)


def restore_parts(attempt: Attempt, parts: Parts) -> None:
    """Make these whole parts the current ones. Of one that begins with the current one, only the rest is stored."""
    current = parts_at(attempt.id, attempt.version)
    add_saves(attempt, {name: rest for name, part in parts.items() if (rest := part.removeprefix(current[name]))})
