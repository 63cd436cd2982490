import pytest

from playground.machinery.go.durations import format_duration, human_duration, parse_duration


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [
        (-2, "<invalid>"),
        (-1, "0s"),
        (119, "119s"),
        (120, "2m"),
        (599, "9m59s"),
        (659, "10m"),
        (3 * 3600 + 60, "3h1m"),
        (47 * 3600, "47h"),
        (49 * 3600, "2d1h"),
        (400 * 86400, "400d"),
        (731 * 86400, "2y1d"),
        (9 * 366 * 86400, "9y"),
    ],
)
def test_an_age_loses_precision_as_it_grows(seconds, shown):
    assert human_duration(seconds * 1000) == shown


@pytest.mark.parametrize(
    ("text", "shown"), [("0", "0s"), ("90s", "1m30s"), ("1.5h", "1h30m0s"), ("-.5s", "-500ms"), ("1ns", "1ms")]
)
def test_a_duration_is_read_and_written_as_in_go(text, shown):
    assert format_duration(parse_duration(text)) == shown
