"""kubectl create token"""

from playground.machinery.clock import SECOND_MS
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, name_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import new_object
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer

_BOUND_KINDS = ("Node", "Pod", "Secret")


def run(call: KubectlCall) -> None:
    if list(call.args) == [""]:
        raise KubectlError("service account name is required")
    name, printer = name_of(new_object(call, "ServiceAccount")), Printer(call)
    seconds, rest_ms = divmod(call.flags["duration"], SECOND_MS)
    if seconds < 0:
        raise KubectlError("--duration must be greater than or equal to 0")
    if rest_ms:
        raise KubectlError("--duration cannot be expressed in units less than seconds")
    if "" in call.flags["audience"]:
        raise KubectlError("--audience must not be an empty string")
    spec = {"audiences": call.flags["audience"], "expirationSeconds": int(seconds), "boundObjectRef": _bound(call)}
    try:
        answer = call.client.create_token(call.namespace, name, spec)
    except StatusError as error:
        raise KubectlError(f"failed to create token: {error.message}") from None
    if printer.format:
        printer.print(answer, typed=True)
    else:
        # The real one ends the line only on a terminal; without that, the prompt would follow the token.
        call.out(answer["status"]["token"] + "\n")


def _bound(call: KubectlCall) -> Json | None:
    kind, name, uid = (call.flags[f"bound-object-{part}"] for part in ("kind", "name", "uid"))
    if not kind:
        if name or uid:
            part = "name" if name else "uid"
            raise KubectlError(f"--bound-object-{part} can only be set if --bound-object-kind is provided")
        return None
    if kind not in _BOUND_KINDS:
        raise KubectlError(f"supported --bound-object-kind values are {', '.join(_BOUND_KINDS)}")
    if not name:
        raise KubectlError("--bound-object-name is required if --bound-object-kind is provided")
    return {"kind": kind, "apiVersion": "v1", "name": name} | ({"uid": uid} if uid else {})


COMMAND = KubectlCommand(
    "token",
    "Ask for a service account's token",
    run,
    usage="SERVICE_ACCOUNT_NAME",
    examples=[
        ("Get a token that lasts two hours", "kubectl create token robot --duration=2h"),
        ("Act as a service account", "kubectl get pods --token=$(kubectl create token robot)"),
    ],
    flags=[
        *OUTPUT_FLAGS,
        Flag("audience", "Whom the token is for, if not the API server; may be repeated.", "array"),
        Flag("bound-object-kind", "The kind of an object with which the token ends.", choices=_BOUND_KINDS),
        Flag("bound-object-name", "The name of that object."),
        Flag("bound-object-uid", "The UID that it must have."),
        Flag("duration", "How long the token lasts; 0 leaves it to the server.", "duration"),
    ],
)
