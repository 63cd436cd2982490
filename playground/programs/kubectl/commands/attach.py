"""kubectl attach"""

from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_spec import containers_of
from playground.machinery.objects import Json, name_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.containers import attachment, choice, process
from playground.programs.kubectl.errors import KubectlError


def run(call: KubectlCall) -> None:
    if not call.args:
        raise KubectlError("at least 1 argument is required for attach")
    if len(call.args) > 2:
        raise KubectlError(
            "expected POD, TYPE/NAME, or TYPE NAME, (at most 2 arguments) "
            f"saw {len(call.args)}: [{' '.join(call.args)}]"
        )
    pod = choice.pods_behind(call, choice.named(call, call.args))[0]
    if has_ended(pod):
        raise KubectlError(f"cannot attach a container in a completed pod; current phase is {pod['status']['phase']}")
    name = choice.container_name(call, pod)
    if name not in containers_of(pod):
        raise KubectlError(f"cannot attach to the container: container {name} not found in pod {name_of(pod)}")
    attachment.proceed(call, attachment.attach(call, pod, name), None, may_wait=True)


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    attachment.proceed(call, state, text, may_wait=text is not None)


COMMAND = KubectlCommand(
    "attach",
    "Connect to the main process of a running container",
    run,
    usage="(POD | TYPE/NAME) -c CONTAINER",
    description="Ending that process, with exit or Ctrl-C, ends the container.",
    examples=[
        ("See what a container prints from now on", "kubectl attach web"),
        ("Go back to the shell of a pod started with run -it", "kubectl attach -it tmp"),
    ],
    flags=[choice.CONTAINER, choice.running_timeout(60_000), process.QUIET, process.STDIN, process.TTY],
    resume=resume,
    completes="pods",
)
