"""kubectl debug"""

from playground.machinery.core.pod_spec import container_status, is_running
from playground.machinery.errors import NotFound
from playground.machinery.objects import Json, dig, name_of, namespace_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.debug import targets
from playground.programs.kubectl.commands.debug.options import read_options
from playground.programs.kubectl.commands.debug.profiles import PROFILES
from playground.programs.kubectl.commands.run import PULL_POLICIES
from playground.programs.kubectl.containers import attached_run, attachment
from playground.programs.kubectl.containers.choice import mark_of
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import Target, select, with_type


def run(call: KubectlCall) -> None:
    options, flags = read_options(call), call.flags

    def debug(target: Target) -> None:
        if target.kind == "Node":
            pod, name = targets.run_on_node(call, options, target.obj)
        elif target.kind == "Pod":
            pod, name = (targets.copy_pod if flags["copy-to"] else targets.add_container)(call, options, target.obj)
        else:
            version = ("" if "/" in target.obj["apiVersion"] else "/") + target.obj["apiVersion"]
            raise KubectlError(f'"{version}, Kind={target.obj["kind"]}" not supported by debug')
        if name and flags["attach" if flags.given("attach") else "stdin"]:
            _attach(call, pod, name)

    select(call, with_type("pods", options.names) if options.names else []).visit(debug)


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    attachment.proceed(call, state, text, may_wait=text is not None)


def _attach(call: KubectlCall, pod: Json, name: str) -> None:
    said: list[str] = []

    def current() -> Json:
        return call.client.get("Pod", namespace_of(pod), name_of(pod))

    def has_started() -> bool:
        try:
            state = container_status(current(), name).get("state", {})
        except NotFound:
            return True
        if (message := dig(state, "waiting", "message")) and message not in said and not call.flags["quiet"]:
            said.append(message)
            call.warn(f"container {name}: {message}")
        return "running" in state or "terminated" in state

    call.context.wait(has_started, timeout_ms=None, what="the container to start")
    if is_running(current(), name) and not attachment.takes_input(call, current(), name):
        attached_run.after_a_moment(call, mark_of(current(), name))
    if not is_running(current(), name):
        attached_run.print_log(call, current(), name)
        return
    state = attachment.attach(call, current(), name, from_start=True)
    attachment.outlast(call, state)
    attachment.proceed(call, state, None, may_wait=True)


COMMAND = KubectlCommand(
    "debug",
    "Start a container for looking into a pod or node",
    run,
    usage="(POD | TYPE[[.VERSION].GROUP]/NAME) [ -- COMMAND [args...] ]",
    description="An ephemeral container joins a running pod, and can never be removed from it. With --copy-to, a "
    "changed copy of the pod is made instead. For a node, a pod is made that has the node's files under /host.",
    examples=[
        ("Open a shell beside a container that has none", "kubectl debug web -it --image=busybox --target=web"),
        ("Copy a pod that crashes, with a shell as its command", "kubectl debug web -it --copy-to=try -c web -- sh"),
        ("Try another image in a copy", "kubectl debug web --copy-to=try --set-image='*=nginx:1.28'"),
        ("Look at a node", "kubectl debug node/node01 -it --image=busybox --profile=sysadmin"),
    ],
    flags=[
        *(flag for flag in shared_flags.FILE_FLAGS if flag.name == "filename"),
        Flag("arguments-only", "Make the words after -- the container's arguments rather than its command.", "bool"),
        Flag("attach", "Connect to the container once it runs. -i implies it.", "bool"),
        Flag("container", "The debugging container's name, or that of the one to change in a copy.", short="c"),
        Flag("copy-to", "Make a copy of the pod under this name."),
        Flag("custom", "A file with part of a container's spec, to lay over the profile."),
        Flag("env", "Variables for the container, as NAME=VALUE.", "array"),
        Flag("image", "The debugging container's image."),
        Flag("image-pull-policy", "When the node pulls the image.", choices=PULL_POLICIES),
        Flag("keep-annotations", "Keep the annotations in a copy.", "bool"),
        Flag("keep-init-containers", "Keep the init containers in a copy.", "bool", default=True),
        Flag("keep-labels", "Keep the labels in a copy.", "bool"),
        Flag("keep-liveness", "Keep the liveness probes in a copy.", "bool"),
        Flag("keep-readiness", "Keep the readiness probes in a copy.", "bool"),
        Flag("keep-startup", "Keep the startup probes in a copy.", "bool"),
        Flag("profile", f"The container's privileges: {', '.join(PROFILES)}.", default="legacy", choices=PROFILES),
        Flag("quiet", "Leave out the hints.", "bool", "q"),
        Flag("replace", "Delete the pod once it has been copied.", "bool"),
        Flag("same-node", "Put a copy on the pod's own node.", "bool"),
        Flag("set-image", "Other images for a copy's containers, as NAME=IMAGE; * names all.", "array"),
        Flag("share-processes", "Let a copy's containers see each other's processes.", "bool", default=True),
        Flag("stdin", "Keep the container's standard input open, and attach to it.", "bool", "i"),
        Flag("target", "Let the ephemeral container see the processes of this one."),
        Flag("tty", "Give the container a terminal.", "bool", "t"),
    ],
    resume=resume,
    completes="pods",
)
