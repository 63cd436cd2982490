"""kubectl proxy"""

import re
from dataclasses import asdict

from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.port_forward import FIRST_FREE_PORT, MAX_PORT
from playground.programs.kubectl.context import Suspend
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag

_FILTERS = {
    "accept-hosts": (r"^localhost$,^127\.0\.0\.1$,^\[::1\]$", "Patterns for the hosts that may be asked for."),
    "accept-paths": ("^.*", "Patterns for the paths that are passed on."),
    "reject-paths": ("^/api/.*/pods/.*/exec,^/api/.*/pods/.*/attach", "Patterns for the paths that are refused."),
    "reject-methods": ("^$", "Patterns for the methods that are refused."),
}


def run(call: KubectlCall) -> None:
    flags, taken = call.flags, call.context.local_ports
    filters = {} if flags["disable-filter"] else {name: flags[name].split(",") for name in _FILTERS}
    for pattern in (pattern for patterns in filters.values() for pattern in patterns):
        try:
            re.compile(pattern)
        except re.error as error:
            raise KubectlError(f"error parsing regexp: {error.msg}: `{pattern}`") from None
    prefix = flags["api-prefix"].removesuffix("/") + "/"
    if not prefix.startswith("/"):
        raise KubectlError("--api-prefix must begin with a slash")
    port = flags["port"] or next(port for port in range(FIRST_FREE_PORT, MAX_PORT) if port not in taken)
    if not 0 < port <= MAX_PORT:
        raise KubectlError(f"listen tcp: address {port}: invalid port")
    if port in taken:
        raise KubectlError(f"listen tcp {flags['address']}:{port}: bind: address already in use")
    user = asdict(call.client.user) | {"groups": list(call.client.user.groups)}
    address = {"0.0.0.0": "", "localhost": "127.0.0.1"}.get(flags["address"], flags["address"])
    call.out(f"Starting to serve on {address or '[::]'}:{port}\n")
    place = {"namespace": "", "pod": "", "uid": "", "ports": [[port, port]], "address": address}
    raise Suspend("forward", place | {"proxy": {"user": user, "filters": filters, "prefix": prefix}})


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    raise Suspend("forward", state)


COMMAND = KubectlCommand(
    "proxy",
    "Serve the cluster's API on a local port",
    run,
    usage="[--port=PORT]",
    description="It runs until Ctrl-C, and passes plain HTTP on to the API server as the kubeconfig's user.",
    examples=[
        ("Serve in the background, for curl localhost:8001/api/v1/pods", "kubectl proxy &"),
        ("Choose the port", "kubectl proxy --port=8080 &"),
    ],
    flags=[
        *(Flag(name, text, default=default) for name, (default, text) in _FILTERS.items()),
        Flag("address", "The local address to listen on.", default="127.0.0.1"),
        Flag("api-prefix", "The path under which the API is served.", default="/"),
        Flag("append-server-path", "Put the server's own path before each request's.", "bool"),
        Flag("disable-filter", "Pass on every request, whatever its host, path and method.", "bool"),
        Flag("keepalive", "How often to check an idle connection.", "duration"),
        Flag("port", "The local port. With 0, a free one.", "int", "p", default=8001),
        Flag("unix-socket", "Listen on this socket and not on a port.", short="u", simulated=False),
        Flag("www", "Also serve the files of this folder.", short="w", simulated=False),
        Flag("www-prefix", "The path under which those files are served.", short="P", default="/static/"),
    ],
    resume=resume,
)
