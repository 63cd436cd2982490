"""A sandbox's stored parts, and the earlier states that keep old ones alive. The SQL is plain, as in `rows`."""

from uuid import UUID

from playground.web.learn.models import Attempt, EarlierState, JournalEntry, Part
from playground.web.learn.stored import rows

NAMES = ("cluster", "events", "files", "shell")
EARLIER_STATES_KEPT = 50
_DELETE_UNNEEDED = "DELETE FROM learn_part WHERE attempt_id = %s AND until_version IS NOT NULL" + "".join(
    f""" AND NOT EXISTS (SELECT 1 FROM learn_{table} state WHERE state.attempt_id = learn_part.attempt_id
    AND state.version >= since_version AND state.version < until_version)"""
    for table in ("earlierstate", "undonestate", "stepstart")
)


def parts_at(attempt_id: UUID, version: int) -> dict[str, bytes]:
    """Some are missing if a later save has dropped that state."""
    standing = """SELECT name, data FROM learn_part
        WHERE attempt_id = %s AND since_version <= %s AND (until_version IS NULL OR until_version > %s)"""
    return {name: bytes(data) for name, data in rows.execute(standing, attempt_id, version, version)}


def keep_earlier_state(attempt: Attempt, entry: JournalEntry, version: int, label: str) -> None:
    """For a change, which also ends what could be redone."""
    if attempt.step_id:
        _keep_step_start(attempt, entry, version)
    rows.insert(EarlierState(attempt_id=attempt.id, entry_id=entry.id, version=version, label=label))
    rows.execute("DELETE FROM learn_undonestate WHERE attempt_id = %s", attempt.id)
    surplus = """DELETE FROM learn_earlierstate WHERE attempt_id = %s AND (undone_at IS NOT NULL OR version <= (
        SELECT version FROM learn_earlierstate WHERE attempt_id = %s AND undone_at IS NULL
        ORDER BY version DESC LIMIT 1 OFFSET %s))"""
    rows.execute(surplus, attempt.id, attempt.id, EARLIER_STATES_KEPT)


def _keep_step_start(attempt: Attempt, entry: JournalEntry, version: int) -> None:
    """Work on a step outdates the starts of later ones, which letting time pass does not. So does an Undo past them."""
    assert attempt.lesson
    step_ids = [step.id for step in attempt.lesson.steps]
    number = step_ids.index(attempt.step_id)
    outdated = """DELETE FROM learn_stepstart WHERE attempt_id = %s AND (number > %s OR version >= (
        SELECT MIN(version) FROM learn_earlierstate WHERE attempt_id = %s AND undone_at IS NOT NULL))"""
    rows.execute(outdated, attempt.id, len(step_ids) if entry.input["type"] == "skip" else number, attempt.id)
    first = """INSERT INTO learn_stepstart (attempt_id, step_id, number, version, time_ms)
        VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING"""
    rows.execute(first, attempt.id, attempt.step_id, number, version, entry.time_ms)


def replace_parts(attempt: Attempt, parts: dict[str, bytes]) -> None:
    names = ", ".join("%s" for _ in parts) or "NULL"
    ending = f"UPDATE learn_part SET until_version = %s WHERE attempt_id = %s AND name IN ({names})"
    rows.execute(f"{ending} AND until_version IS NULL", attempt.version, attempt.id, *parts)
    for name, data in parts.items():
        rows.insert(Part(attempt_id=attempt.id, name=name, since_version=attempt.version, data=data))
    rows.execute(_DELETE_UNNEEDED, attempt.id)
