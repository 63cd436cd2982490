"""The Events table that ends a description."""

from playground.machinery.go.durations import age
from playground.machinery.objects import Json, dig
from playground.programs.kubectl.describe.text import Lines, heading, indent, row


def describe_events(events: list[Json], now_ms: int) -> Lines:
    yield heading("Events", events)
    if events:
        ordered = sorted(events, key=lambda event: event.get("lastTimestamp") or "")
        yield "  Type\tReason\tAge\tFrom\tMessage"
        yield "  ----\t------\t----\t----\t-------"
        yield from indent(row(*_cells(event, now_ms)) for event in ordered)


def _cells(event: Json, now_ms: int) -> list[str]:
    source = dig(event, "source", "component") or event.get("reportingComponent", "")
    return [
        event.get("type", ""),
        event.get("reason", ""),
        interval(event, now_ms),
        source,
        event.get("message", "").strip(),
    ]


def interval(event: Json, now_ms: int) -> str:
    """`5s`, or `5s (x3 over 2m)` for an event that recurred."""
    first = age(event.get("eventTime") or event.get("firstTimestamp"), now_ms)
    if series := event.get("series"):
        return f"{age(series.get('lastObservedTime'), now_ms)} (x{series.get('count', 0)} over {first})"
    if event.get("count", 0) > 1:
        return f"{age(event.get('lastTimestamp'), now_ms)} (x{event['count']} over {first})"
    return first
