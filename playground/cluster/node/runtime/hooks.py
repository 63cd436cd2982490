"""`postStart` and `preStop`, which take their time."""

from playground.cluster.node.runtime import actions
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.refusals import full_name
from playground.cluster.node.runtime.state import Hook
from playground.host.processes.state import KILLED, StartError
from playground.machinery.clock import SECOND_MS
from playground.machinery.go.golang import format_value, quote
from playground.machinery.objects import dig

_OUTPUT_CHARACTERS = 1024


def begin(container: Container, name: str, now_ms: int) -> Hook | None:
    """None if the container has no such hook."""
    if not (action := dig(container.spec, "lifecycle", name)):
        return None
    hook = Hook(name)
    if "sleep" in action:
        hook.until_ms = now_ms + action["sleep"]["seconds"] * SECOND_MS
    elif "exec" in action:
        try:
            hook.process = container.spawn(action["exec"].get("command", []))
        except StartError as error:
            hook.failure = _exec_failure(container, hook, actions.exec_error(container, error))
    elif "httpGet" in action:
        # Any answer will do, even a 404. The kubelet also tries again without TLS.
        answer = actions.get(container, action["httpGet"], "kube-lifecycle/1.34", now_ms)
        if isinstance(answer, actions.Failure) and not answer.message.endswith("to HTTPS client"):
            path = action["httpGet"].get("path", "")
            hook.failure = f"HTTP lifecycle hook ({path}) {_failed(container)} {answer.message}"
    else:
        hook.failure = "cannot run handler: invalid handler"
    return hook


def is_over(container: Container, hook: Hook, now_ms: int) -> bool:
    """Run it up to now."""
    if process := hook.process:
        text = "".join(output.text for output in container.around.execute(container, process, now_ms))
        hook.output = (hook.output + text)[:_OUTPUT_CHARACTERS]
        if process.exit is not None:
            cut_short(container, hook, process.exit)
    return hook.process is None and hook.until_ms <= now_ms


def cut_short(container: Container, hook: Hook, exit_code: int = KILLED) -> None:
    """Its command has ended, if only because the container has."""
    if hook.process and exit_code:
        hook.failure = _exec_failure(
            container, hook, f"command '{' '.join(hook.process.argv)}' exited with {exit_code}: "
        )
    hook.process = None


def due_ms(hook: Hook) -> int | None:
    return hook.process.wake_ms if hook.process else hook.until_ms


def _exec_failure(container: Container, hook: Hook, error: str) -> str:
    command = format_value(container.spec["lifecycle"][hook.name]["exec"].get("command", []))
    return f"Exec lifecycle hook ({command}) {_failed(container)} {error}, message: {quote(hook.output)}"


def _failed(container: Container) -> str:
    return f'for Container "{container.spec["name"]}" in Pod "{full_name(container.pod)}" failed - error:'
