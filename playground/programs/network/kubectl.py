"""kubectl as a container's program. While it waits for the cluster, it looks again each second."""

from collections.abc import Callable

from playground.cluster.client.endpoint import client_on
from playground.host.processes.call import TaskCall
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import clone
from playground.programs.kubectl import main
from playground.programs.kubectl.context import Context, Suspend
from playground.programs.kubectl.errors import Unsimulated

_NEEDING_A_KUBELET = {"attach", "cp", "debug", "exec", "port-forward", "proxy"}


def kubectl(call: TaskCall) -> int:
    if verb := next((word for word in call.args if word in _NEEDING_A_KUBELET), None):
        call.err(f"error: {Unsimulated(f'kubectl {verb} inside a pod')}\n")
        return 1
    client = client_on(call.host.network)
    client.request = client.request._replace(field_manager="kubectl")
    streams = call.stdin, call.out, call.err
    context = Context(client, call.files, call.env, *streams, _wait, call.host.limits, call.tip, is_in_pod=True)
    context.waits_as_job = context.is_in_background = True
    try:
        return main.resume(clone(call.memo), None, context) if call.memo else main.run(call.args, context)
    except Suspend as suspend:
        if suspend.job not in ("wait", "stream"):
            call.err(f"error: {Unsimulated('an editor or a watch inside a pod')}\n")
            return 1
        call.again(SECOND_MS, suspend.state)
        return 0


def _wait(done: Callable[[], bool], *, timeout_ms: int | None, what: str) -> bool:
    if not done():
        raise Unsimulated(f"waiting for {what} inside a pod")
    return True
