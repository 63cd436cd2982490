"""What the commands that watch have in common. A watch is JSON data, so that a suspended command can go on with it."""

from collections.abc import Callable

from playground.machinery.objects import Json
from playground.machinery.responses import WatchEvent
from playground.programs.kubectl.client_config import request_timeout_ms
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.context import Suspend


def open_watch(call: KubectlCall) -> Json:
    """A watch of what is written from now on."""
    return {"resource_version": call.client.resource_version}


def take_events(
    call: KubectlCall,
    watch: Json,
    kind: str,
    namespace: str | None,
    *,
    label_selector: str = "",
    field_selector: str = "",
    as_table: bool = False,
) -> list[WatchEvent]:
    """The events after the watch's resourceVersion, which moves on."""
    events = call.client.watch(
        kind,
        namespace,
        watch["resource_version"],
        label_selector=label_selector,
        field_selector=field_selector,
        as_table=as_table,
    )
    watch["resource_version"] = call.client.resource_version
    return events


def follow(call: KubectlCall, state: Json, report: Callable[[KubectlCall, Json], None]) -> None:
    """Go on as the foreground job, or until `--request-timeout`. `report` prints changes and updates `state`."""
    timeout_ms = request_timeout_ms(call.flags)
    if timeout_ms <= 0:
        report(call, state)
        raise Suspend("watch", state)

    def never_done() -> bool:
        report(call, state)
        return False

    call.context.wait(never_done, timeout_ms=timeout_ms, what="the watch to end")
