"""The few messages that kubectl prints as log lines."""

from datetime import UTC, datetime

_PROCESS_ID = 4242


def line(severity: str, time_ms: int, place: str, message: str) -> str:
    time = datetime.fromtimestamp(time_ms / 1000, UTC)
    return f"{severity}{time:%m%d %H:%M:%S.%f} {_PROCESS_ID:7} {place}] {message}\n"
