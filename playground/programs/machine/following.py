"""`-f` for a log that is worked out when it is read."""

import shlex

from playground.host.stops import DeadlinePassed
from playground.programs.jobs import Repeat
from playground.programs.terminal.context import TerminalCall

INTERVAL_MS = 1000


def follow(call: TerminalCall, script: str) -> int:
    """The script prints the whole log. It runs again each second, or under `timeout` once, at the end."""
    if call.context.waiter.has_deadline:
        try:
            call.pause(None, "more of the log")
        except DeadlinePassed:
            call.spawn(call, script)
            raise
    tail = call.take_terminal("following a log").tail
    command = shlex.join([call.name, *call.args]) + tail
    call.context.job = Repeat(command, "", script + tail, call.env, INTERVAL_MS, False, call.now_ms)
    return 0
