"""Trying remedies on copies, one after another, until the request gets through."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from playground.insight.trace.following import Origin, Trace, follow
from playground.insight.trace.remedies import Remedy, remedies
from playground.machinery.clock import SECOND_MS
from playground.programs.network.urls import Url
from playground.sandbox.inputs import Aside
from playground.sandbox.sandbox import Sandbox

MOST_FIXES = 2
MOST_CHANGES = 4
MOST_TRIALS = 10
SETTLING_MS = 15 * SECOND_MS
"""Long enough for a new pod to become ready."""


class RequestFix(NamedTuple):
    remedies: tuple[Remedy, ...]
    url: Url
    """The one that then gets through."""


def fixes_for_request(sandbox: Sandbox, origin: Origin, trace: Trace) -> list[RequestFix]:
    """Each begins with another remedy. The sandbox stays as it is."""
    trials = iter(range(MOST_TRIALS))

    def mended(before: Sandbox, failed: Trace, taken: tuple[Remedy, ...]) -> Iterator[RequestFix]:
        for remedy in remedies(before.cluster, failed):
            if remedy in taken or remedy.url == failed.url or next(trials, None) is None:
                continue
            after = _after(before, remedy.command)
            again = after and follow(after.cluster, origin, remedy.url or failed.url, failed.options)
            if again and again.gets_through:
                yield RequestFix((*taken, remedy), again.url)
            elif after and again and len(taken) + 1 < MOST_CHANGES and _place(again) != _place(failed):
                yield from islice(mended(after, again, (*taken, remedy)), 1)

    return list(islice(mended(sandbox, trace, ()), MOST_FIXES))


def _after(sandbox: Sandbox, command: str) -> Sandbox | None:
    if not command:
        return sandbox
    copy = sandbox.copy()
    if copy.run(copy.cluster.now_ms, Aside(command), "").status:
        return None
    copy.cluster.advance_to(copy.cluster.now_ms + SETTLING_MS)
    return copy


def _place(trace: Trace) -> tuple[str, ...]:
    """How far it got."""
    return trace.lookup.source, *(step.finding for step in trace.steps)
