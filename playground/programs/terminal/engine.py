"""podman and docker in a shell."""

from functools import partial

from playground.programs.terminal.context import TerminalCall
from playground.programs.terminal.kubectl import drive


def engine(call: TerminalCall) -> int:
    # Imported on first use: most sandboxes never run it.
    from playground.programs.engine import main

    return drive(call, partial(main.run_line, call.name, call.args))
