"""curl, wget, nc and nslookup, as a container runs them."""

from playground.host.processes.call import ContainerCall, ContainerCommand
from playground.programs.network import busybox
from playground.programs.network.caller import Caller
from playground.programs.network.tools import TOOLS
from playground.programs.options import parse_options


def _run(call: ContainerCall) -> int:
    if call.name == "nc":
        options, operands = parse_options(call, busybox.NC_OPTIONS, {})
        if "l" in options:
            call.serve([busybox.parse_port(options.get("p") or (operands or [""])[-1])])
            call.pause(None)
            return 0
    caller = Caller(
        *(call.args, call.stdin, call.out, call.err, call.files, call.pause, call.roll),
        *(call.api, call.runtime, call.pod),
    )
    return TOOLS[call.name](caller)


NETWORK: dict[str, ContainerCommand] = dict.fromkeys(TOOLS, _run)
