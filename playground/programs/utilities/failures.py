"""How the file utilities complain, in GNU's words or in busybox's."""

from playground.host.call import ProgramCall
from playground.host.program import ProgramError


def is_busybox(call: ProgramCall) -> bool:
    return call.host.dialect == "busybox"


def complain(call: ProgramCall, error: OSError, gnu: str, busybox: str = "{}") -> int:
    """Each text has `{}` for the path. Returns the exit status."""
    what = (busybox if is_busybox(call) else gnu).replace("{}", str(error.filename))
    call.err(f"{call.name}: {what}: {error.strerror}\n")
    return 1


def missing_operand(call: ProgramCall, usage: str, what: str = "missing operand") -> ProgramError:
    """busybox prints its banner and a usage in the place of a message."""
    if is_busybox(call):
        return ProgramError(f"{what}\nUsage: {call.name} {usage}")
    return ProgramError(f"{what}\nTry '{call.name} --help' for more information.")
