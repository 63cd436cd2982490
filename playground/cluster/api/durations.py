"""Ages, as tables show them."""

from playground.cluster.clock import SECOND_MS, parse_timestamp

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "y": 365 * 86400}
# Below so many of the first unit, an age is shown in these units.
_RANGES = ((120, "s"), (10, "ms"), (180, "m"), (8, "hm"), (48, "h"), (8, "dh"), (730, "d"), (8, "yd"))


def human_duration(duration_ms: int) -> str:
    if duration_ms <= -2 * SECOND_MS:
        return "<invalid>"
    seconds = max(duration_ms, 0) // SECOND_MS
    units = next((units for bound, units in _RANGES if seconds < bound * _SECONDS[units[0]]), "y")
    whole, rest = divmod(seconds, _SECONDS[units[0]])
    part = rest // _SECONDS[units[-1]]
    return f"{whole}{units[0]}" + (f"{part}{units[-1]}" if part else "")


def age(timestamp: str | None, now_ms: int) -> str:
    return human_duration(now_ms - parse_timestamp(timestamp)) if timestamp else "<unknown>"
