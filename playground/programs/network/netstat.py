"""netstat. A connection lasts no time, so only listening sockets are ever seen."""

from playground.programs.network.caller import Caller, network_tool
from playground.programs.network.interfaces import routing_table

_ON_BOTH_FAMILIES = ("coredns", "httpd", "nc")


@network_tool
def netstat(caller: Caller) -> int:
    flags = {name for name, _ in caller.options("altunprew")[0]}
    if "r" in flags:
        caller.out(routing_table(caller.network, is_numeric="n" in flags))
        return 0
    scope = "servers and established" if "a" in flags else "only servers" if "l" in flags else "w/o servers"
    caller.out(f"Active Internet connections ({scope})\n")
    caller.out(
        _row(
            "Proto Recv-Q Send-Q", "Local Address", "Foreign Address", "State", "PID/Program name    " * ("p" in flags)
        )
    )
    for socket in sorted(caller.network.listening(), key=lambda it: it.transport) if flags & {"a", "l"} else ():
        if socket.transport[0].lower() in (flags & {"t", "u"} or "tu"):
            everywhere = "::" if socket.program in _ON_BOTH_FAMILIES and not socket.address else "0.0.0.0"
            start, local = f"{socket.transport.lower():5} {0:6} {0:6}", f"{socket.address or everywhere}:{socket.port}"
            owner = f"{socket.pid}/{socket.program}" if socket.pid else "-"
            state = "LISTEN" * (socket.transport == "TCP")
            caller.out(_row(start, local, f"{everywhere}:*", state, owner * ("p" in flags)))
    return 0


def _row(start: str, local: str, foreign: str, state: str, owner: str) -> str:
    return f"{start} {local:23} {foreign:23} {state:12}{owner}\n"
