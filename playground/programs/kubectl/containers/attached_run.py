"""What `kubectl run` does with its pod under `--attach`, `-i` and `--rm`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_spec import container_status
from playground.machinery.errors import NotFound
from playground.machinery.objects import Json, dig, has_condition, name_of, namespace_of
from playground.messages import N_
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.containers import attachment, log_stream, process
from playground.programs.kubectl.containers.choice import (
    container_name,
    mark_of,
    marked_pod,
    reconnect,
    running_timeout_ms,
    still_runs,
)
from playground.programs.kubectl.errors import FAILURES, Fatal, KubectlError
from playground.programs.kubectl.selecting.resource_types import resource_for
from playground.programs.kubectl.selecting.selection import Target
from playground.programs.kubectl.waiting import Waits
from playground.programs.kubectl.writing import deletion

KEEPS_RESTARTING = N_("The command ends at once, so the container keeps restarting. Add `--restart=Never`.")


def begin(call: KubectlCall, created: Json) -> None:
    mark = mark_of(created, container_name(call, created))
    resume(call, {"awaited": mark, "deadline_ms": call.client.now_ms + running_timeout_ms(call)}, None)


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    with _removing(call):
        if "awaited" in state:
            _attach(call, state)
        else:
            _go_on(call, state, text, may_wait=text is not None)


def _attach(call: KubectlCall, state: Json) -> None:
    waits, mark = Waits(call, state, is_job=call.context.is_in_background), state["awaited"]
    name = mark["name"]
    if "started" not in state:
        pod = _once_started(waits, mark)
        moment_ms = 0 if pod["spec"]["restartPolicy"] == "Always" else attachment.STATUS_DELAY_MS
        state |= {"started": mark_of(pod, name), "deadline_ms": call.client.now_ms + moment_ms}
    if state["deadline_ms"] > call.client.now_ms:
        # A command that ends at once is over before kubectl can attach.
        mark = state["started"]
        waits.until(lambda: not still_runs(marked_pod(call, mark), mark), state["deadline_ms"], "the command to end")
    pod = call.client.get("Pod", mark["namespace"], mark["pod"])
    if has_ended(pod):
        print_log(call, pod, name)
        _report(call, pod, name)
    else:
        attached = attachment.attach(call, pod, name, from_start=True)
        attachment.outlast(call, attached)
        _go_on(call, attached, None, may_wait=True)


def _go_on(call: KubectlCall, state: Json, text: str | None, *, may_wait: bool) -> None:
    if pod := attachment.proceed(call, state, text, may_wait=may_wait):
        _report(call, pod, state["name"])


def _once_started(waits: Waits, mark: Json) -> Json:
    call = waits.call

    def has_started() -> bool:
        pod = marked_pod(call, mark)
        return pod is None or has_ended(pod) or has_condition(pod, "Ready")

    if not waits.until(has_started, waits.state["deadline_ms"], "the pod to start"):
        if container_status(marked_pod(call, mark) or {"status": {}}, mark["name"]).get("restartCount"):
            call.context.tip(KEEPS_RESTARTING)
        raise KubectlError("timed out waiting for the condition")
    return call.client.get("Pod", mark["namespace"], mark["pod"])


def after_a_moment(call: KubectlCall, mark: Json) -> Json:
    """A command that ends at once is over before kubectl can attach."""
    process.sleep_until(call, mark, call.client.now_ms + attachment.STATUS_DELAY_MS)
    return call.client.get("Pod", mark["namespace"], mark["pod"])


def print_log(call: KubectlCall, pod: Json, name: str) -> None:
    container = reconnect(call, mark_of(pod, name), "log")
    text = log_stream.format_lines(call, container.log(), "")
    call.out(text)
    failure = dig(container_status(pod, name), "state", "terminated", "message", default="")
    process.suggest_tool(call, container, text + failure)


def _report(call: KubectlCall, pod: Json, name: str) -> None:
    if pod["status"]["phase"] != "Failed" or call.flags["leave-stdin-open"]:
        return
    subject = f"pod {namespace_of(pod)}/{name_of(pod)}"
    ending = dig(container_status(pod, name), "state", "terminated", default={})
    if not ending.get("exitCode"):
        raise KubectlError(f"{subject} failed with unknown exit code")
    message = ending.get("message", "")
    raise Fatal(f"{subject} terminated ({ending['reason']})\n{message}", ending["exitCode"])


@contextmanager
def _removing(call: KubectlCall) -> Iterator[None]:
    """Acts on `--rm` when the command ends, well or badly, but not when it is suspended."""
    try:
        yield
    except FAILURES:
        _remove(call)
        raise
    _remove(call)


def _remove(call: KubectlCall) -> None:
    if not call.flags["rm"]:
        return
    grace_seconds = 0 if call.flags["force"] and call.flags["grace-period"] < 0 else call.flags["grace-period"]
    deleter = deletion.Deleter(call, deletion.propagation(call), grace_seconds)
    for type_name in ("pods", "services") if call.flags["expose"] else ("pods",):
        target = Target(resource_for(call.discovery, type_name), call.namespace, call.args[0], {})
        with suppress(NotFound):
            deleter.delete(target)
            if not call.flags["quiet"]:
                deleter.report(target)
