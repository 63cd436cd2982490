"""`envsubst`. Like any program, it sees only the variables that are exported."""

import re

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.programs.options import parse_options

_REFERENCE = re.compile(r"\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})", re.ASCII)


def envsubst(call: ProgramCall) -> int:
    options, formats = parse_options(call, "v", {"variables": "v"})
    if len(formats) > 1:
        raise ProgramError("too many arguments")
    names = [bare or braced for text in formats for bare, braced in _REFERENCE.findall(text)]

    def value(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return found[0] if formats and name not in names else call.env.get(name, "")

    call.out("".join(f"{name}\n" for name in names) if "v" in options else _REFERENCE.sub(value, call.stdin))
    return 0
