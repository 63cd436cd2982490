"""Allowances of processor time, stretched so that they hold the same amount of work on a slower machine."""

import json
import math
import time
from functools import cache

from playground.limits import DEFAULT_LIMITS, Limits

TIME_LIMITS = ("compute_seconds", "shell_seconds")
SAMPLE_SECONDS = 0.005
"""What the sample takes on a machine for which an allowance is stated."""
HEADROOM = 3
"""The same work takes up to twice as long when another process shares the core's caches."""


@cache
def slowness():
    started = time.process_time()
    for _ in range(10):
        json.loads(json.dumps([{"name": f"pod-{number}", "ready": number % 2} for number in range(4000)]))
    return max(1, round((time.process_time() - started) / 10 / SAMPLE_SECONDS, 1))


def stretched(seconds):
    return round(seconds * slowness(), 2)


def ample(seconds):
    """For an allowance that the test's work must stay within."""
    return math.ceil(HEADROOM * stretched(seconds))


def unhurried_limits(**limits):
    """The shipped limits, but with time enough to reach any other one first. Those that are given are stretched."""
    for name in TIME_LIMITS:
        limits[name] = stretched(limits[name]) if name in limits else ample(getattr(Limits, name))
    return Limits(**limits)


def stretch_default_limits():
    """In place, since they are the default argument of whatever makes a cluster."""
    vars(DEFAULT_LIMITS).update({name: stretched(getattr(Limits, name)) for name in TIME_LIMITS})
