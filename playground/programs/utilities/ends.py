"""`head` and `tail`, which keep every byte."""

import re

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.programs.options import parse_options
from playground.programs.utilities.operands import ENDLESS, Operands, from_device, parse_size

_LONG = {"lines=": "n", "bytes=": "c", "quiet": "q", "silent": "q", "verbose": "v"}
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_RANDOM_BYTES_IN_A_LINE = 1024


def head(call: ProgramCall) -> int:
    return _print_end(call, is_head=True)


def tail(call: ProgramCall) -> int:
    if any(re.fullmatch(r"-[0-9qvn]*[fF].*|--follow.*", arg) for arg in call.args):
        raise ProgramError("following a file is not simulated here")
    return _print_end(call, is_head=False)


def _print_end(call: ProgramCall, *, is_head: bool) -> int:
    if call.args and re.fullmatch(r"-[0-9]+" if is_head else r"[-+][0-9]+", call.args[0]):
        call.args = ["-n", call.args[0].removeprefix("-"), *call.args[1:]]
    options, paths = parse_options(call, "n:c:qv", _LONG)
    in_bytes, given = "c" in options, options.get("c", options.get("n", "10"))
    if (count := parse_size(given.lstrip("+-"))) is None:
        raise ProgramError(f"invalid number of {'bytes' if in_bytes else 'lines'}: ‘{given}’")
    if is_head and in_bytes and given[0] != "-" and len(paths) == 1 and paths[0] in ENDLESS and "v" not in options:
        call.out_bytes(from_device(call, paths[0], count))
        return 0
    most = (count if in_bytes else count * _RANDOM_BYTES_IN_A_LINE) if is_head else None
    operands = Operands(call, paths, "cannot open '{path}' for reading: {reason}", most)
    for index, (path, content) in enumerate(operands):
        if "v" in options or (len(paths) > 1 and "q" not in options):
            call.out("\n" * bool(index) + f"==> {'standard input' if path == '-' else path} <==\n")
        lines = [] if in_bytes else _LINE.findall(content)
        rest = max(0, len(content if in_bytes else lines) - count)
        if is_head:
            part = slice(rest if given.startswith("-") else count)
        else:
            part = slice(max(0, count - 1) if given.startswith("+") else rest, None)
        call.out_bytes(content[part] if in_bytes else b"".join(lines[part]))
    return operands.status
