"""kubectl run"""

import re
from dataclasses import replace

from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, labels_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.expose import expose_new_pod
from playground.programs.kubectl.containers import attached_run
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.writing import deletion
from playground.programs.kubectl.writing.generating import OVERRIDE_FLAGS, overridden, parse_labels, parse_port
from playground.programs.kubectl.writing.last_applied import SAVE_CONFIG, with_typed_last_applied
from playground.programs.kubectl.writing.typed import as_typed
from playground.programs.kubectl.writing.variable_names import VARIABLE_NAME

HOST_PART = r"[a-zA-Z0-9]++(?:-++[a-zA-Z0-9]++)*+"
PATH_PART = r"[a-z0-9]++(?:(?:__?|\.|-++)[a-z0-9]++)*+"
IMAGE_REFERENCE = re.compile(
    rf"(?:{HOST_PART}(?:\.{HOST_PART})*+(?::[0-9]+)?/)?{PATH_PART}(?:/{PATH_PART})*+(?::\w[\w.-]{{0,127}})?"
    r"(?:@[A-Za-z][A-Za-z0-9]*+(?:[-_+.][A-Za-z][A-Za-z0-9]*+)*+:[0-9a-fA-F]{32,})?",
    re.ASCII,
)
RESTART_POLICIES = ("Always", "Never", "OnFailure")
PULL_POLICIES = ("Always", "IfNotPresent", "Never")


def run(call: KubectlCall) -> None:
    call.require_flags("image")
    printer = Printer(call)
    _check(call)
    pod = _pod(call)
    call.record(pod)
    pod = overridden(call, as_typed(call.discovery, pod))
    service = _service(call, pod) if call.flags["expose"] else None
    if call.dry_run != "client":
        pod = with_typed_last_applied(call, pod) if call.flags["save-config"] else pod
        pod = call.client.create("Pod", call.namespace, pod, dry_run=bool(call.dry_run), validation="Warn")
    try:
        if service:
            expose_new_pod(call, printer, service)
    finally:
        if not _attaches(call):
            printer.print(as_typed(call.discovery, pod), "created", typed=True)
    if _attaches(call):
        attached_run.begin(call, pod)


def _attaches(call: KubectlCall) -> bool:
    return bool(call.flags["attach" if call.flags.given("attach") else "stdin"])


def _check(call: KubectlCall) -> None:
    flags, attach = call.flags, _attaches(call)
    if not call.args:
        raise call.usage_error("NAME is required for run")
    if not flags["image"]:
        raise KubectlError("--image is required")
    if not IMAGE_REFERENCE.fullmatch(flags["image"]):
        raise KubectlError(f"Invalid image name {quote(flags['image'])}: invalid reference format")
    if flags["tty"] and not flags["stdin"]:
        raise call.usage_error("-i/--stdin is required for containers with -t/--tty=true")
    if flags["expose"] and not flags["port"]:
        raise call.usage_error("--port must be set when exposing a service")
    if flags["restart"] not in ("", *RESTART_POLICIES):
        raise call.usage_error(f"invalid restart policy: {flags['restart']}")
    if flags["rm"] and not attach:
        raise call.usage_error("--rm should only be used for attached containers")
    if attach and call.dry_run:
        raise call.usage_error(
            "--dry-run=[server|client] can't be used with attached containers options (--attach, --stdin, or --tty)"
        )
    if flags["image-pull-policy"] not in ("", *PULL_POLICIES):
        raise call.usage_error(f"invalid image pull policy: {flags['image-pull-policy']}")


def _pod(call: KubectlCall) -> Json:
    flags = call.flags
    name, *words = call.args
    if not name:
        raise KubectlError("Parameter: name is required")
    restart_policy = flags["restart"] or ("OnFailure" if flags["stdin"] else "Always")
    metadata = {
        "name": name,
        "namespace": flags["namespace"],
        "labels": parse_labels(flags["labels"]) or {"run": name},
        "annotations": _annotations(flags["annotations"]),
    }
    container = {
        "name": name,
        "image": flags["image"],
        "command" if flags["command"] else "args": words,
        "env": [_variable(text) for text in flags["env"]],
        "ports": [{"containerPort": parse_port(flags["port"])}] if flags["port"] else [],
        "imagePullPolicy": flags["image-pull-policy"],
        "securityContext": {"privileged": True} if flags["privileged"] else None,
        "stdin": flags["stdin"],
        "stdinOnce": flags["stdin"] and not flags["leave-stdin-open"],
        "tty": flags["tty"],
    }
    spec = {"containers": [container], "restartPolicy": restart_policy, "dnsPolicy": "ClusterFirst"}
    return {"kind": "Pod", "apiVersion": "v1", "metadata": metadata, "spec": spec}


def _service(call: KubectlCall, pod: Json) -> Json:
    metadata = {
        "name": call.args[0],
        "namespace": call.flags["namespace"],
        "labels": parse_labels(call.flags["labels"]),
    }
    number = parse_port(call.flags["port"])
    spec = {"ports": [{"port": number, "protocol": "TCP", "targetPort": number}], "selector": labels_of(pod)}
    return as_typed(call.discovery, {"kind": "Service", "apiVersion": "v1", "metadata": metadata, "spec": spec})


def _annotations(pairs: list[str]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair or pair[0] == "="]:
        raise KubectlError(f"invalid annotations format: {', '.join(bad)}")
    return {key: value for key, _, value in (pair.partition("=") for pair in pairs)}


def _variable(text: str) -> Json:
    name, equals, value = text.partition("=")
    if not equals or not VARIABLE_NAME.fullmatch(name):
        raise KubectlError(f"invalid env: {text}")
    return {"name": name, "value": value}


COMMAND = KubectlCommand(
    "run",
    "Start one pod from an image",
    run,
    usage='NAME --image=image [--env="key=value"] [--port=port] [--dry-run=server|client] [--overrides=inline-json] '
    "[--command] -- [COMMAND] [args...]",
    description="The pod has no owner, so nothing replaces it when it is deleted.",
    examples=[
        ("Start nginx", "kubectl run web --image=nginx"),
        ("Set labels and a variable", "kubectl run web --image=nginx --labels=app=web,tier=front --env=MODE=test"),
        ("Run a command of your own", "kubectl run idle --image=busybox --command -- sleep 3600"),
        ("Try a Service", "kubectl run tmp --rm -it --image=busybox --restart=Never -- wget -qO- web"),
        ("Write the manifest to a file", "kubectl run web --image=nginx --dry-run=client -o yaml > pod.yaml"),
        (
            "Set a field that has no flag",
            """kubectl run web --image=nginx --overrides='{"spec":{"nodeName":"node01"}}'""",
        ),
    ],
    flags=[
        *(replace(flag, help="Accepted, and without effect on run.") for flag in shared_flags.FILE_FLAGS),
        *OUTPUT_FLAGS,
        shared_flags.DRY_RUN,
        shared_flags.RECORD,
        shared_flags.field_manager("kubectl-run"),
        deletion.CASCADE,
        deletion.GRACE_PERIOD,
        deletion.TIMEOUT,
        deletion.WAIT,
        SAVE_CONFIG,
        Flag("annotations", "An annotation for the pod, as KEY=VALUE; may be repeated.", "array"),
        Flag("attach", "Connect to the container once it runs.", "bool"),
        Flag("command", "Make the words after -- the container's command rather than its arguments.", "bool"),
        Flag("env", "A variable for the container, as NAME=VALUE; may be repeated.", "array"),
        Flag("expose", "Also create a Service for --port.", "bool"),
        Flag("force", "With --rm, remove the pod at once.", "bool"),
        Flag("image", "The image to run."),
        Flag("image-pull-policy", "When the node pulls the image.", choices=PULL_POLICIES),
        Flag("labels", "Labels for the pod, as KEY=VALUE,KEY=VALUE, in place of run=NAME.", short="l"),
        Flag("leave-stdin-open", "With -i, keep standard input open after the first connection ends.", "bool"),
        *OVERRIDE_FLAGS,
        Flag("pod-running-timeout", "How long to wait for the pod before attaching.", "duration", default=60_000),
        Flag("port", "The port on which the container listens."),
        Flag("privileged", "Run the container with all of the node's privileges.", "bool"),
        Flag("quiet", "Leave out the hints that attaching prints.", "bool", "q"),
        Flag("restart", "When a container that ends is started again.", default="Always", choices=RESTART_POLICIES),
        Flag("rm", "Delete the pod when the attached container ends.", "bool"),
        Flag("stdin", "Keep the container's standard input open, and attach to it.", "bool", "i"),
        Flag("tty", "Give the container a terminal.", "bool", "t"),
    ],
    resume=attached_run.resume,
)
