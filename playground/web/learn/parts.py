"""A sandbox's stored parts, and the earlier states that keep old ones alive. The SQL is plain, as in `rows`."""

from uuid import UUID

from playground.web.learn import rows
from playground.web.learn.models import Attempt, EarlierState, JournalEntry, Part

NAMES = ("cluster", "events", "files", "shell")
EARLIER_STATES_KEPT = 50


def parts_at(attempt_id: UUID, version: int) -> dict[str, bytes]:
    """Some are missing if a later save has dropped that state."""
    standing = """SELECT name, data FROM learn_part
        WHERE attempt_id = %s AND since_version <= %s AND (until_version IS NULL OR until_version > %s)"""
    return {name: bytes(data) for name, data in rows.execute(standing, attempt_id, version, version)}


def keep_earlier_state(entry: JournalEntry, version: int, label: str) -> None:
    rows.insert(EarlierState(attempt_id=entry.attempt_id, entry_id=entry.id, version=version, label=label))
    surplus = """DELETE FROM learn_earlierstate WHERE attempt_id = %s AND version <= (
        SELECT version FROM learn_earlierstate WHERE attempt_id = %s ORDER BY version DESC LIMIT 1 OFFSET %s)"""
    rows.execute(surplus, entry.attempt_id, entry.attempt_id, EARLIER_STATES_KEPT)


def replace_parts(attempt: Attempt, parts: dict[str, bytes]) -> None:
    names = ", ".join("%s" for _ in parts) or "NULL"
    ending = f"UPDATE learn_part SET until_version = %s WHERE attempt_id = %s AND name IN ({names})"
    rows.execute(f"{ending} AND until_version IS NULL", attempt.version, attempt.id, *parts)
    for name, data in parts.items():
        rows.insert(Part(attempt_id=attempt.id, name=name, since_version=attempt.version, data=data))
    unneeded = """DELETE FROM learn_part WHERE attempt_id = %s AND until_version IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM learn_earlierstate state WHERE state.attempt_id = learn_part.attempt_id
        AND state.version >= since_version AND state.version < until_version)"""
    rows.execute(unneeded, attempt.id)
