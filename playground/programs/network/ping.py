"""ping: busybox's, or that of iputils."""

from playground.host.network import Unreachable
from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError
from playground.machinery.clock import SECOND_MS
from playground.programs.network.caller import Caller, limit_ms_of, network_tool, number_of

MOST_PACKETS = 1000
_PACKETS_WITHOUT_COUNT = 4
_FIRST_TTL = 64
_LINGER_MS = 10 * SECOND_MS


@network_tool
def ping(caller: Caller) -> int:
    pairs, operands = caller.options("4nqc:i:w:W:")
    options, is_busybox = dict(pairs), caller.is_busybox
    if len(operands) != 1:
        caller.err("Usage: ping [-q] [-c COUNT] [-i SEC] [-W SEC] [-w SEC] HOST\n")
        return 1
    name, interval_ms = operands[0], limit_ms_of(options.get("i")) or SECOND_MS
    deadline_ms = limit_ms_of(options.get("w"))
    counts = [number_of(options.get("c", "0")), -(-(deadline_ms or 0) // interval_ms)]
    count = min(filter(None, counts), default=0)
    if count > MOST_PACKETS:
        raise ProgramError(f"more than {MOST_PACKETS} packets are not simulated here")
    call = caller.call
    if isinstance(call, TaskCall) and call.memo:
        return _go_on(caller, call, call.memo["address"], call.memo["sequence"], interval_ms)
    try:
        address = caller.address_of(name)
    except Unreachable:
        unknown = f"bad address '{name}'" if is_busybox else f"{name}: Name or service not known"
        raise ProgramError(unknown, 1 if is_busybox else 2) from None
    caller.out(f"PING {name} ({address}){': 56 data bytes' if is_busybox else ' 56(84) bytes of data.'}\n")
    if is_busybox and not caller.call.host.user.can("NET_RAW"):
        raise ProgramError("permission denied (are you root?)")
    if not count and isinstance(call, TaskCall):
        return _go_on(caller, call, address, 0, interval_ms)
    count = count or _PACKETS_WITHOUT_COUNT
    times: list[float] = []
    for sequence in range(count):
        caller.pause(interval_ms * bool(sequence))
        times += _send(caller, address, sequence, is_quiet="q" in options)
    if not times and not deadline_ms:
        caller.pause(limit_ms_of(options.get("W")) or _LINGER_MS)
    caller.out(f"\n--- {name} ping statistics ---\n{_statistics(count, times, interval_ms, is_busybox)}")
    if not any(counts):
        caller.err(f"ping: going on until Ctrl-C is not simulated here, so it stopped after {count} packets\n")
    return 0 if times else 1


def _go_on(caller: Caller, call: TaskCall, address: str, sequence: int, interval_ms: int) -> int:
    # Under `timeout` a program gets one turn, so it sends all that fits before the deadline.
    left_ms = min((limit.deadline_ms - call.now_ms for limit in call.limits), default=0)
    for later in range(min(max(-(-left_ms // interval_ms), 1), MOST_PACKETS)):
        _send(caller, address, sequence + later, is_quiet=False)
    call.again(interval_ms, {"address": address, "sequence": sequence + 1})
    return 0


def _send(caller: Caller, address: str, sequence: int, *, is_quiet: bool) -> list[float]:
    """The milliseconds that its answer took, if one came."""
    if (routers := caller.network.ping(address)) is None:
        return []
    time = (40 + 30 * routers + caller.call.roll() % 40) / 1000
    number = f"seq={sequence}" if caller.is_busybox else f"icmp_seq={sequence + 1}"
    if not is_quiet:
        caller.out(f"64 bytes from {address}: {number} ttl={_FIRST_TTL - routers} time={time:.3f} ms\n")
    return [time]


def _statistics(count: int, times: list[float], interval_ms: int, is_busybox: bool) -> str:
    loss, mean = f"{100 - 100 * len(times) // count}% packet loss", sum(times) / max(len(times), 1)
    spread = f"{min(times, default=0):.3f}/{mean:.3f}/{max(times, default=0):.3f}"
    if is_busybox:
        summary = f"{count} packets transmitted, {len(times)} packets received, {loss}\n"
        return summary + f"round-trip min/avg/max = {spread} ms\n" * bool(times)
    deviation = sum(abs(time - mean) for time in times) / max(len(times), 1)
    summary = f"{count} packets transmitted, {len(times)} received, {loss}, time {(count - 1) * interval_ms}ms\n"
    return summary + (f"rtt min/avg/max/mdev = {spread}/{deviation:.3f} ms\n" if times else "\n")
