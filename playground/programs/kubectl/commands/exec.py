"""kubectl exec"""

from urllib.parse import urlencode

from playground.cluster.client.streams import KubeletRefused
from playground.machinery.core.conditions import has_ended
from playground.machinery.objects import Json, name_of, namespace_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.containers import choice, on_node, process
from playground.programs.kubectl.errors import Fatal, KubectlError


def run(call: KubectlCall) -> None:
    before = len(call.args) if call.dash is None else call.dash
    if call.dash is None and len(call.args) > (0 if call.flags["filename"] else 1):
        raise call.usage_error("exec [POD] [COMMAND] is not supported anymore. Use exec [POD] -- [COMMAND] instead")
    if not (before and call.args[0]) and not call.flags["filename"]:
        raise KubectlError("pod, type/name or --filename must be specified")
    if not (argv := call.args[before:]):
        raise KubectlError("you must specify at least one command for the container")
    pod = choice.pods_behind(call, choice.named(call, call.args[: min(before, 1)]))[0]
    name = container_for_exec(call, pod)
    tty = process.wants_tty(call)
    try:
        container = choice.connect(call, pod, "exec", name)
    except KubeletRefused as refusal:
        streams = {"error": not tty, "input": call.flags["stdin"], "output": True, "tty": tty}
        query = urlencode([*(("command", word) for word in argv), *((key, 1) for key, it in streams.items() if it)])
        url = f"https://{refusal.address}/exec/{namespace_of(pod)}/{name_of(pod)}/{name}?{query}"
        raise KubectlError(f'Internal error occurred: error sending request: Post "{url}": {refusal.why}') from None
    _go_on(call, on_node.start(call, container, pod, name, argv, tty=tty), may_wait=True)


def container_for_exec(call: KubectlCall, pod: Json) -> str:
    if has_ended(pod):
        raise KubectlError(
            f"cannot exec into a container in a completed pod; current phase is {pod['status']['phase']}"
        )
    return choice.container_name(call, pod)


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    if text is not None:
        on_node.take_input(call, state, text)
    _go_on(call, state, may_wait=text is not None)


def _go_on(call: KubectlCall, state: Json, *, may_wait: bool) -> None:
    if status := process.proceed(call, state, may_wait=may_wait):
        raise Fatal(f"command terminated with exit code {status}", status)


COMMAND = KubectlCommand(
    "exec",
    "Run a command inside a container",
    run,
    usage="(POD | TYPE/NAME) [-c CONTAINER] [flags] -- COMMAND [args...]",
    description="Only the programs of the container's image can be run. Leave a shell with exit.",
    examples=[
        ("Show a container's variables", "kubectl exec web -- env"),
        ("Open a shell", "kubectl exec -it web -- sh"),
        ("Call a Service from a pod of a Deployment", "kubectl exec deploy/front -- curl -s back:8080"),
    ],
    flags=[
        choice.CONTAINER,
        choice.running_timeout(60_000),
        shared_flags.FILENAME,
        process.QUIET,
        process.STDIN,
        process.TTY,
    ],
    resume=resume,
    completes="pods",
)
