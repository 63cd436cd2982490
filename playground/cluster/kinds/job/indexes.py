"""Sets of completion indexes, written as `1,3-5`."""

import re
from collections.abc import Iterable
from itertools import groupby

from playground.machinery.go.golang import quote


def parse_indexes(text: str, completions: int) -> list[range]:
    """Raises ValueError, in the API server's words."""
    spans: list[range] = []
    for part in text.split(",") if text else ():
        limits = part.split("-")
        if len(limits) > 2:
            raise ValueError(
                f"the fragment {quote(part)} violates the requirement "
                "that an index interval can have at most two parts separated by '-'"
            )
        previous = spans[-1][-1] if spans else -1
        for limit in limits:
            if not re.fullmatch("[0-9]{1,18}", limit):
                raise ValueError(f"cannot convert string to integer for index: {quote(limit)}")
            if int(limit) >= completions:
                raise ValueError(f"too large index: {quote(limit)}")
            if int(limit) <= previous:
                raise ValueError(f"non-increasing order, previous: {previous}, current: {int(limit)}")
            previous = int(limit)
        spans.append(range(int(limits[0]), previous + 1))
    return spans


def format_indexes(indexes: Iterable[int]) -> str:
    parts = []
    for _, pairs in groupby(enumerate(sorted(indexes)), lambda pair: pair[1] - pair[0]):
        run = [str(index) for _, index in pairs]
        parts.append(f"{run[0]}-{run[-1]}" if len(run) > 2 else ",".join(run))
    return ",".join(parts)
