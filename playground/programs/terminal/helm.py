"""helm in a shell."""

from playground.machinery.dice import Dice
from playground.programs.terminal.context import TerminalCall
from playground.programs.terminal.kubectl import context_of


def helm(call: TerminalCall) -> int:
    # Imported on first use: most sandboxes never run it.
    from playground.programs.helm import main

    return main.run(call.args, context_of(call), Dice(call.roll()))
