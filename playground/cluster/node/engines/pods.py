"""The pod that stands for a container outside Kubernetes, so that the runtime can run it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from playground.cluster.node.images.stores import ENGINE_NAMESPACE
from playground.cluster.node.runtime import environment
from playground.machinery.objects import Json

MAIN = "main"
"""The name of its one container."""
PATH, MAX_ENV_BYTES = environment.PATH, environment.MAX_BYTES


class Bind(NamedTuple):
    source: str
    target: str
    read_only: bool


@dataclass
class RunOptions:
    argv: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict)
    user: tuple[int, int] | None = None
    working_dir: str = ""
    host_name: str = ""
    binds: Sequence[Bind] = ()
    holds_input: bool = False
    is_read_only: bool = False
    is_images_own: bool = False
    """The command is the image's."""


def pod_for(identity: str, machine: str, address: str, options: RunOptions) -> Json:
    security: Json = {"readOnlyRootFilesystem": options.is_read_only}
    if options.user:
        security |= {"runAsUser": options.user[0], "runAsGroup": options.user[1]}
    binds = list(enumerate(options.binds))
    container = {
        "name": MAIN,
        "image": "local",
        # The runtime would expand `$(NAME)`, as only Kubernetes does.
        "command": [] if options.is_images_own else [word.replace("$", "$$") for word in options.argv],
        "env": [{"name": name, "value": value} for name, value in options.env.items()],
        "workingDir": options.working_dir,
        "stdin": options.holds_input,
        "stdinOnce": True,
        "resources": {},
        "securityContext": security,
        "volumeMounts": [{"name": str(at), "mountPath": it.target, "readOnly": it.read_only} for at, it in binds],
    }
    return {
        "metadata": {"namespace": ENGINE_NAMESPACE, "name": identity, "uid": identity},
        "spec": {
            "nodeName": machine,
            "hostname": options.host_name or identity[:12],
            "dnsPolicy": "Default",
            "containers": [container],
            "volumes": [{"name": str(at), "hostPath": {"path": it.source}} for at, it in binds],
        },
        "status": {"phase": "Running", "podIP": address},
    }
