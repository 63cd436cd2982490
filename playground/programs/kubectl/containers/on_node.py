"""`chroot /host` in a pod. The node's programs are the terminal's, so kubectl asks the terminal to run the command."""

import re
import shlex

from playground.cluster.client.streams import ContainerStream
from playground.host.processes.state import Process
from playground.machinery import records
from playground.machinery.core.chroot import command_on_node
from playground.machinery.core.pod_spec import containers_of
from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.containers import process
from playground.programs.kubectl.containers.choice import mark_of, marked_pod, reconnect, still_runs
from playground.programs.kubectl.context import Suspend

_ALONE = re.compile(r"\s*chroot +(/[\w./-]*)((?: (?:[^;&<>$`\n'\"]|'[^']*'|\"[^\"$`]*\")*)?)\s*")
"""Nothing but a filter in the line is the business of the pod's own shell."""


def command_of(container: ContainerStream, pod: Json, name: str, argv: list[str]) -> list[str] | None:
    return command_on_node(pod, containers_of(pod)[name], container.image_user, argv)


def start(
    call: KubectlCall,
    container: ContainerStream,
    pod: Json,
    name: str,
    argv: list[str],
    *,
    tty: bool,
    is_main: bool = False,
) -> Json:
    """As `process.start`."""
    if call.context.is_in_pod or (command := command_of(container, pod, name, argv)) is None:
        return process.start(call, container, pod, name, argv, tty=tty, is_main=is_main)
    state = mark_of(pod, name) | {"process": records.dump(Process(argv)), "tty": tty, "shell": "", "is_main": is_main}
    script = shlex.join(command) or ("" if call.flags["stdin"] else "true")
    raise Suspend("node", state | {"node": pod["spec"]["nodeName"]}, text=script)


def take_input(call: KubectlCall, state: Json, text: str) -> None:
    """As `process.take_input`. After a command on the node, the text is its status."""
    if state.pop("node", None):
        if state["shell"]:
            process.take_input(call, state, f"(exit {text})")
        else:
            state["process"] = records.dump(Process([], exit=int(text)))
        return
    if state["shell"] and (line := _ALONE.fullmatch(text)) and (pod := marked_pod(call, state)):
        argv = ["chroot", line[1], *line[2].split()]
        if still_runs(pod, state):
            container = reconnect(call, state, "attach" if state["is_main"] else "exec")
            if (command := command_of(container, pod, state["name"], argv)) is not None:
                raise Suspend("node", state | {"node": pod["spec"]["nodeName"]}, text=line[2] if command else "")
    process.take_input(call, state, text)
