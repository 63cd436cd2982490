"""A sandbox's stored parts, and the earlier states that keep old ones alive."""

from uuid import UUID

from playground.sandbox.storage.packing import Parts, is_delta
from playground.web.learn.models import Attempt, EarlierState, JournalEntry, Part
from playground.web.learn.stored import rows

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
    standing = """SELECT name, data FROM learn_part
        WHERE attempt_id = %s AND since_version <= %s AND (until_version IS NULL OR until_version > %s) ORDER BY id"""
    saves: dict[str, list[bytes]] = {}
    for name, data in rows.execute(standing, attempt_id, version, version):
        saves.setdefault(name, []).append(data)
    return {name: b"".join(each) for name, each in saves.items()}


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
    rows.execute(_DELETE_UNNEEDED, *[attempt.id] * 5)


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


def add_saves(attempt: Attempt, saves: Parts) -> None:
    """A delta joins its part's rows. A snapshot ends them, and then the rows that no state needs are freed."""
    if ended := [name for name, data in saves.items() if not is_delta(data)]:
        attempt.part_set.filter(name__in=ended, until_version=None).update(until_version=attempt.version)
        rows.execute(_DELETE_UNNEEDED, *[attempt.id] * 5)
    for name, data in saves.items():
        rows.insert(Part(attempt_id=attempt.id, name=name, since_version=attempt.version, data=data))


def restore_parts(attempt: Attempt, parts: Parts) -> None:
    """Make these whole parts the current ones. Of one that begins with the current one, only the rest is stored."""
    current = parts_at(attempt.id, attempt.version)
    add_saves(attempt, {name: rest for name, part in parts.items() if (rest := part.removeprefix(current[name]))})
