"""Following a list of objects as it changes, for the commands that have `--watch`."""

from collections.abc import Callable, Iterator

from playground.machinery.objects import Json, uid_of
from playground.programs.kubectl.client_config import request_timeout_ms
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.context import Suspend


def changes(before: list[Json], now: list[Json]) -> Iterator[tuple[str, Json]]:
    """The watch events that lead from one list to the next: removals, then writes in the order of their making."""
    known = {uid_of(obj): _version(obj) for obj in before}
    remaining = {uid_of(obj) for obj in now}
    yield from (("DELETED", obj) for obj in before if uid_of(obj) not in remaining)
    for obj in sorted(now, key=_version):
        if known.get(uid_of(obj)) != _version(obj):
            yield "MODIFIED" if uid_of(obj) in known else "ADDED", obj


def _version(obj: Json) -> int:
    return int(obj["metadata"]["resourceVersion"])


def follow(call: KubectlCall, state: Json, report: Callable[[KubectlCall, Json], None]) -> None:
    """Go on as the foreground job, or until `--request-timeout`. `report` prints changes and updates `state`."""
    timeout_ms = request_timeout_ms(call.flags)
    if timeout_ms <= 0:
        raise Suspend("watch", state)

    def never_done() -> bool:
        report(call, state)
        return False

    call.context.wait(never_done, timeout_ms=timeout_ms, what="the watch to end")
