"""Durations as `sleep` and `timeout` take them."""

import re
from fractions import Fraction

from playground.machinery.clock import SECOND_MS

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def parse_duration_ms(text: str) -> int | None:
    found = re.fullmatch(r"(\d{1,20}\.?\d{0,20}|\.\d{1,20})([smhd]?)", text, re.ASCII)
    return round(Fraction(found[1]) * _UNIT_SECONDS[found[2] or "s"] * SECOND_MS) if found else None
