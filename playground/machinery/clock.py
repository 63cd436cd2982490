"""Virtual time, in milliseconds since the Unix epoch."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

SECOND_MS = 1000


@dataclass
class Clock:
    now_ms: int

    def timestamp(self) -> str:
        return format_timestamp(self.now_ms)


@lru_cache(maxsize=256)
def format_timestamp(time_ms: int) -> str:
    return datetime.fromtimestamp(time_ms // SECOND_MS, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@lru_cache(maxsize=256)
def parse_timestamp(timestamp: str) -> int:
    return round(datetime.fromisoformat(timestamp).timestamp() * SECOND_MS)


def format_micro_time(time_ms: int) -> str:
    return format_timestamp(time_ms).replace("Z", f".{time_ms % SECOND_MS:03}000Z")
