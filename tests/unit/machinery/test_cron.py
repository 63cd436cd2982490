import pytest

from playground.machinery.clock import format_timestamp, parse_timestamp
from playground.machinery.cron import parse_schedule


@pytest.mark.parametrize(
    ("schedule", "zone", "after", "expected"),
    [
        pytest.param("*/15 * * * *", None, "2026-01-01T00:15", "2026-01-01T00:30", id="a time is not its own next"),
        pytest.param("5/20 * * * *", None, "2026-01-01T00:30", "2026-01-01T00:45", id="a start with a step runs on"),
        pytest.param("@weekly", None, "2026-01-01T00:00", "2026-01-04T00:00", id="a week starts on Sunday"),
        pytest.param("0 0 13 * fri", None, "2026-01-01T00:00", "2026-01-02T00:00", id="either kind of day is enough"),
        pytest.param("0 0 29 2 *", None, "2026-01-01T00:00", "2028-02-29T00:00", id="a leap day comes"),
        pytest.param("0 9 * * *", "Asia/Kolkata", "2026-01-01T00:00", "2026-01-01T03:30", id="a zone shifts the time"),
        pytest.param("30 2 * * *", "Europe/Paris", "2026-03-28T12:00", "2026-03-30T00:30", id="a skipped hour is lost"),
        pytest.param("30 2 * * *", "Europe/Paris", "2026-10-25T00:30", "2026-10-25T01:30", id="an hour comes twice"),
        pytest.param("@every 1h30m", None, "2026-01-01T00:07", "2026-01-01T01:37", id="an interval counts from now"),
    ],
)
def test_the_next_time(schedule, zone, after, expected):
    next_ms = parse_schedule(schedule, zone).next_ms(parse_timestamp(f"{after}:00Z"))
    assert format_timestamp(next_ms) == f"{expected}:00Z"


@pytest.mark.parametrize("text", ["* * * * *", "0,7 9-17 * * 1-5", "@daily", "@every 7m"])
def test_the_latest_time_is_the_one_reached_step_by_step(text):
    schedule, start_ms = parse_schedule(text), parse_timestamp("2026-01-01T00:00:00Z")
    now_ms = start_ms + 250_000_000
    first_ms = last_ms = schedule.next_ms(start_ms)
    while (next_ms := schedule.next_ms(last_ms)) <= now_ms:
        last_ms = next_ms
    assert schedule.latest_ms(first_ms, now_ms) == last_ms
