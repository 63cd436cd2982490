"""Options, as GNU's programs read them."""

import getopt

from playground.host.call import ProgramCall
from playground.host.program import ProgramError


def parse_options(
    call: ProgramCall, short: str, long: dict[str, str], *, anywhere: bool = True
) -> tuple[dict[str, str], list[str]]:
    """The options by their short letter, and the operands. `long` gives each long option's letter."""
    parse = getopt.gnu_getopt if anywhere else getopt.getopt
    try:
        pairs, operands = parse(call.args, short, list(long))
    except getopt.GetoptError as error:
        if "requires argument" in error.msg:
            raise ProgramError(f"option requires an argument -- '{error.opt}'") from None
        raise ProgramError(f"the option '{error.opt}' is not simulated here") from None
    letters = {f"--{name.removesuffix('=')}": letter for name, letter in long.items()}
    return {letters.get(flag, flag[1:]): value for flag, value in pairs}, operands
