"""A CronJob's schedule: its syntax, in the words of the parser that Kubernetes uses, and its times."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from playground.machinery.clock import SECOND_MS
from playground.machinery.go.durations import parse_duration
from playground.machinery.go.golang import quote

_MACROS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
_YEARS_SEARCHED = 5


class ScheduleError(ValueError):
    pass


class _Range(NamedTuple):
    low: int
    high: int
    names: tuple[str, ...] = ()


_RANGES = (
    _Range(0, 59),
    _Range(0, 23),
    _Range(1, 31),
    _Range(1, 12, ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")),
    _Range(0, 6, ("sun", "mon", "tue", "wed", "thu", "fri", "sat")),
)


class _Field(NamedTuple):
    values: list[int]
    is_star: bool


@dataclass(frozen=True)
class Interval:
    period_ms: int

    def next_ms(self, after_ms: int) -> int | None:
        return after_ms - after_ms % SECOND_MS + self.period_ms

    def latest_ms(self, first_ms: int, now_ms: int) -> int:
        return now_ms - (now_ms - first_ms) % self.period_ms


@dataclass(frozen=True)
class Calendar:
    zone: tzinfo
    minutes: _Field
    hours: _Field
    days: _Field
    months: _Field
    weekdays: _Field

    def next_ms(self, after_ms: int) -> int | None:
        """None for a day that never comes."""
        day = datetime.fromtimestamp(after_ms // SECOND_MS, self.zone).date()
        last_year = min(day.year + _YEARS_SEARCHED, date.max.year - 1)
        while day.year <= last_year:
            if self._runs_on(day) and (found_ms := self._first_on(day, after_ms)):
                return found_ms
            day += timedelta(days=1)
        return None

    def latest_ms(self, first_ms: int, now_ms: int) -> int:
        """The last time up to now, given one that has passed. Bisection keeps a long suspension cheap."""
        found_ms, end_ms = first_ms, now_ms
        while (self.next_ms(found_ms) or end_ms + 1) <= end_ms:
            middle_ms = (found_ms + end_ms) // 2
            later_ms = self.next_ms(middle_ms)
            if later_ms and later_ms <= end_ms:
                found_ms = later_ms
            else:
                end_ms = middle_ms
        return found_ms

    def _runs_on(self, day: date) -> bool:
        """If both kinds of day are restricted, either is enough."""
        hits = day.day in self.days.values, day.isoweekday() % 7 in self.weekdays.values
        return day.month in self.months.values and (all if self.days.is_star or self.weekdays.is_star else any)(hits)

    def _first_on(self, day: date, after_ms: int) -> int | None:
        """An hour that the clocks skip has no runs, and one that they repeat has them twice."""
        for start, hour in _hour_starts(day, self.zone):
            if hour not in self.hours.values or (start + 3600) * SECOND_MS <= after_ms:
                continue
            later = (ms for minute in self.minutes.values if (ms := (start + 60 * minute) * SECOND_MS) > after_ms)
            if (found_ms := next(later, None)) and datetime.fromtimestamp(start, self.zone).hour == hour:
                return found_ms
        return None


Schedule = Calendar | Interval


@lru_cache(maxsize=16)
def _hour_starts(day: date, zone: tzinfo) -> list[tuple[int, int]]:
    """In seconds since the epoch, each with its hour."""
    moments = (datetime.combine(day, time(hour, fold=fold), zone) for hour in range(24) for fold in (0, 1))
    return sorted({(int(moment.timestamp()), moment.hour) for moment in moments})


def find_zone(name: str | None) -> tzinfo:
    try:
        return ZoneInfo(name) if name else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ScheduleError(f"unknown time zone {name}") from None


@lru_cache(maxsize=256)
def parse_schedule(text: str, zone_name: str | None = None) -> Schedule:
    if text.startswith(("TZ=", "CRON_TZ=")):
        zone_name, _, text = text.partition("=")[2].partition(" ")
        text = text.strip()
        try:
            find_zone(zone_name)
        except ScheduleError as error:
            raise ScheduleError(f"provided bad location {zone_name}: {error}") from None
    if text.startswith("@every "):
        try:
            seconds = parse_duration(text.removeprefix("@every ")) // SECOND_MS
        except ValueError as error:
            raise ScheduleError(f"failed to parse duration {text}: {error}") from None
        return Interval(max(seconds, 1) * SECOND_MS)
    if text.startswith("@") and text not in _MACROS:
        raise ScheduleError(f"unrecognized descriptor: {text}")
    words = _MACROS.get(text, text).split()
    if len(words) != len(_RANGES):
        raise ScheduleError(f"expected exactly 5 fields, found {len(words)}: [{' '.join(words)}]")
    return Calendar(find_zone(zone_name), *map(_parse_field, words, _RANGES))


def _parse_field(text: str, allowed: _Range) -> _Field:
    parts = [_parse_part(part, allowed) for part in text.split(",") if part]
    return _Field(sorted({value for part in parts for value in part.values}), any(part.is_star for part in parts))


def _parse_part(text: str, allowed: _Range) -> _Field:
    span, *steps = text.split("/")
    first, *ends = span.split("-")
    is_star = first in ("*", "?")
    if is_star:
        start, end = allowed.low, allowed.high
    else:
        start = _value(first, allowed)
        if len(ends) > 1:
            raise ScheduleError(f"too many hyphens: {text}")
        end = _value(ends[0], allowed) if ends else allowed.high if steps else start
    if len(steps) > 1:
        raise ScheduleError(f"too many slashes: {text}")
    step = _number(steps[0]) if steps else 1
    if start < allowed.low:
        raise ScheduleError(f"beginning of range ({start}) below minimum ({allowed.low}): {text}")
    if end > allowed.high:
        raise ScheduleError(f"end of range ({end}) above maximum ({allowed.high}): {text}")
    if start > end:
        raise ScheduleError(f"beginning of range ({start}) beyond end of range ({end}): {text}")
    if step == 0:
        raise ScheduleError(f"step of range should be a positive number: {text}")
    return _Field(list(range(start, end + 1, step)), is_star and step == 1)


def _value(text: str, allowed: _Range) -> int:
    return allowed.low + allowed.names.index(text.lower()) if text.lower() in allowed.names else _number(text)


def _number(text: str) -> int:
    if not re.fullmatch("[-+]?[0-9]{1,18}", text):
        why = "value out of range" if re.fullmatch("[-+]?[0-9]+", text) else "invalid syntax"
        raise ScheduleError(f"failed to parse int from {text}: strconv.Atoi: parsing {quote(text)}: {why}")
    if int(text) < 0:
        raise ScheduleError(f"negative number ({int(text)}) not allowed: {text}")
    return int(text)
