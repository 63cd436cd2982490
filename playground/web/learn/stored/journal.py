"""An attempt's inputs and what they printed."""

from typing import Any
from uuid import UUID

from playground.host.output import Chunk
from playground.messages import N_
from playground.web.learn.models import Attempt, JournalEntry

ENTRIES_KEPT = 2000
LARGE_ENTRY_CHARACTERS = 16_000
LARGE_ENTRIES_KEPT = 20
NOT_KEPT = N_("This long input or output is no longer kept.")


def has_run(attempt_id: UUID, command_id: str) -> bool:
    return JournalEntry.objects.filter(attempt_id=attempt_id, command_id=command_id).exists()


def add(
    attempt: Attempt, command_id: str, typed: dict[str, Any], output: list[Chunk], time_ms: int, terminal: str = ""
) -> JournalEntry:
    """An entry at the attempt's version, for an input that no worker has run."""
    place = {"version": attempt.version, "time_ms": time_ms, "step_id": attempt.step_id, "terminal": terminal}
    entry = attempt.journal.create(command_id=command_id, status=0, **place, **content(typed, output))
    trim(attempt, entry)
    return entry


def content(typed: dict[str, Any], output: list[Chunk]) -> dict[str, Any]:
    """Those fields of an entry."""
    texts = [*(chunk.text for chunk in output), *map(str, typed.values())]
    return {
        "input": storable(typed),
        "output": [storable(chunk._asdict()) for chunk in output],
        "is_large": sum(map(len, texts)) > LARGE_ENTRY_CHARACTERS,
    }


def storable(value: Any) -> Any:
    """PostgreSQL cannot store NUL in text."""
    if isinstance(value, dict):
        return {key: storable(item) for key, item in value.items()}
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def trim(attempt: Attempt, newest: JournalEntry) -> None:
    if attempt.version > ENTRIES_KEPT:
        attempt.journal.filter(version__lte=attempt.version - ENTRIES_KEPT).only("id").delete()
    if newest.is_large:
        surplus = attempt.journal.filter(is_large=True).order_by("-version")[LARGE_ENTRIES_KEPT:]
        emptied = content({"type": "dropped"}, [Chunk("tip", NOT_KEPT)])
        JournalEntry.objects.filter(id__in=surplus.values("id")).update(**emptied)
