"""Programs whose only purpose is to use a container's memory and processors."""

import re

from playground.host.processes.call import TaskCall
from playground.host.processes.state import WHOLE_CPU_MILLIS
from playground.host.program import ProgramError
from playground.machinery.clock import SECOND_MS, format_timestamp
from playground.machinery.go.durations import format_duration, parse_duration
from playground.machinery.quantity import QuantityError, parse_quantity
from playground.programs.options import parse_options

_LONG = {"cpu=": "c", "io=": "i", "vm=": "m", "timeout=": "t", "quiet": "q", "verbose": "v"}
_LONG |= {"vm-bytes=": "B", "vm-hang=": "H", "vm-keep": "K", "vm-stride=": "S", "backoff=": "O"}
_BYTES = {"b": 1, "k": 2**10, "m": 2**20, "g": 2**30}
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "y": 365 * 86400}
_GO_DEFAULTS = {"cpus": "0", "mem-total": "0", "mem-alloc-size": "4Ki", "mem-alloc-sleep": "1ms", "logtostderr": "1"}
_MOST_STEPS = 100
_MOST_BYTES = 2**50


def spin(call: TaskCall) -> int:
    call.use(WHOLE_CPU_MILLIS, 0, None)
    return 0


def stress(call: TaskCall) -> int:
    """The image vish/stress, which has no shell, has another program of this name."""
    if "sh" not in call.host.installed:
        return _go_stress(call)
    options, rest = parse_options(call, "c:i:m:t:qv", _LONG)
    pid = call.task.command_pid

    def number(letter: str, usual: str = "0", units: dict[str, int] | None = None) -> int:
        text = options.get(letter, usual)
        if units and not text[-1:].isdecimal() and text[-1:].lower() not in units:
            raise ProgramError(f"FAIL: [{pid}] unrecognized suffix: {text[-1:]}")
        digits = re.match(r"[0-9]{1,15}", text)
        return int(digits[0]) * (units or {}).get(text[-1:].lower(), 1) if digits else 0

    if rest:
        raise ProgramError(f"FAIL: [{pid}] unrecognized option: {rest[0]}")
    cpus, syncers, eaters, seconds = number("c"), number("i"), number("m"), number("t", units=_SECONDS)
    size, seconds = number("B", "256M", _BYTES), min(seconds, _SECONDS["y"])
    if not cpus + syncers + eaters:
        call.out(
            "`stress' imposes certain types of compute stress on your system\n\nUsage: stress [OPTION [ARG]] ...\n"
        )
        return 0
    news = f"dispatching hogs: {cpus} cpu, {syncers} io, {eaters} vm, 0 hdd"
    if "q" not in options:
        call.out(f"stress: info: [{pid}] {f'successful run completed in {seconds}s' if call.memo else news}\n")
    if call.memo:
        call.use(0, 0, 0)
        return 0
    # A worker that hangs only needs the processor to touch its memory again, at about 3 GiB a second.
    touching_ms, hang_ms = size / 3e6, number("H") * SECOND_MS
    share = 1 if "H" not in options else touching_ms / (touching_ms + hang_ms) if hang_ms else 0
    call.use(round((cpus + syncers + eaters * share) * WHOLE_CPU_MILLIS), eaters * size, 0 if seconds else None)
    if seconds:
        call.again(seconds * SECOND_MS, {"is_over": True})
    return 0


def _go_stress(call: TaskCall) -> int:
    flags, words = dict(_GO_DEFAULTS), iter(call.args)
    for word in words:
        name, equals, value = word.lstrip("-").partition("=")
        if not word.startswith("-"):
            break
        if name not in flags:
            call.err(f"flag provided but not defined: -{name}\n")
            return 2
        flags[name] = value if equals or name == "logtostderr" else next(words, "")
    try:
        total, chunk = (min(int(parse_quantity(flags[name])), _MOST_BYTES) for name in ("mem-total", "mem-alloc-size"))
        cpus, pause_ms = max(0, int(flags["cpus"][:9])), max(1, int(parse_duration(flags["mem-alloc-sleep"])))
    except (QuantityError, ValueError) as error:
        raise ProgramError(str(error), 2) from None

    def log(line: int, text: str) -> None:
        moment = format_timestamp(call.now_ms)
        call.err(f"I{moment[5:7]}{moment[8:10]} {moment[11:19]}.000000       1 main.go:{line}] {text}\n")

    if not call.memo:
        pace = f'in "{flags["mem-alloc-size"]}" chunks, with a {format_duration(pause_ms)} sleep between allocations'
        log(26, f'Allocating "{flags["mem-total"]}" memory, {pace}')
        for _ in range(min(cpus, _MOST_STEPS)):
            log(39, "Spawning a thread to consume CPU")
    # Small chunks are taken many at a time, so that the pod is looked at no more than once a second.
    chunks = max(1, SECOND_MS // pause_ms, total // max(chunk, 1) // _MOST_STEPS)
    held = max(0, min(total, (call.memo or {"held": 0})["held"] + chunks * max(chunk, 1)))
    call.use(cpus * WHOLE_CPU_MILLIS, held, 0 if held < total else None)
    if held < total:
        call.again(chunks * pause_ms, {"held": held})
    else:
        log(29, f'Allocated "{flags["mem-total"]}" memory')
    return 0
