"""`watch` becomes the foreground job; `sandbox.watching` runs it."""

import shlex

from playground.host.durations import parse_duration_ms
from playground.host.program import ProgramError
from playground.messages import N_
from playground.programs.jobs import Repeat
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall

SHORTEST_INTERVAL_MS = 100
NO_HIGHLIGHT = N_("watch does not highlight differences here.")


def watch(call: TerminalCall) -> int:
    long = {"interval=": "n", "no-title": "t", "exec": "x", "differences": "d", "color": "c", "precise": "p"}
    options, words = parse_options(call, "n:txdcp", long, anywhere=False)
    if not words:
        raise ProgramError("name a command, as in: watch kubectl get pods")
    interval_ms = parse_duration_ms(options.get("n", "2"))
    if interval_ms is None:
        raise ProgramError(f"failed to parse argument: '{options['n']}'")
    if call.take_terminal("watch").tail:
        raise ProgramError("piping or redirecting watch is not simulated here; quote the pipeline: watch 'a | b'")
    if (name := words[0].partition(" ")[0]) in call.context.extras:
        raise ProgramError(f"watching {name} is not simulated here")
    if "d" in options:
        call.tip(NO_HIGHLIGHT)
    script = shlex.join(words) if "x" in options else " ".join(words)
    command, interval_ms = shlex.join(["watch", *call.args]), max(interval_ms, SHORTEST_INTERVAL_MS)
    call.context.job = Repeat(command, "", script, call.env, interval_ms, "t" not in options, call.now_ms)
    return 0
