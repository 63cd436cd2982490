"""`python` and `perl`, for the one-line programs that examples give a Job. Anything else is refused."""

import ast
import re

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.machinery.clock import SECOND_MS

NOT_RUN = 127
MOST_DIGITS = 4000
_EXITS = ("sys.exit", "exit", "quit", "SystemExit", "os._exit")
_PI = re.compile(r"-Mbignum=bpi -wle print bpi\((\d{1,4})\);?")


def python(call: ProgramCall) -> int:
    """It knows `import`, and `print`, `time.sleep` and `exit` with constants."""
    match [arg for arg in call.args if arg != "-u"]:
        case ["-c", source, *_]:
            pass
        case [path, *_] if not path.startswith("-"):
            if (content := call.files.content_of(path)) is None:
                reason = "[Errno 2] No such file or directory"
                raise ProgramError(f"can't open file '{call.files.absolute(path)}': {reason}", 2)
            source = content.decode(errors="replace")
        case []:
            source = call.stdin
        case _:
            raise _refusal()
    for name, values in _calls(source):
        if name == "print":
            call.out(" ".join(map(str, values)) + "\n")
        elif name == "time.sleep":
            call.pause(round(float(str(values[0])) * SECOND_MS), "the end of the sleep")
        elif values and isinstance(values[0], str):
            call.err(f"{values[0]}\n")
            return 1
        else:
            return values[0] % 256 if values and isinstance(values[0], int) else 0
    return 0


def _calls(source: str) -> list[tuple[str, list[object]]]:
    try:
        statements = ast.parse(source).body if len(source) < 2000 else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        statements = None
    if statements is None:
        raise _refusal()
    calls: list[tuple[str, list[object]]] = []
    imported = {""}
    for statement in statements:
        match statement:
            case ast.Import(names) if all(it.name in ("os", "sys", "time") and not it.asname for it in names):
                imported.update(it.name for it in names)
                continue
            case ast.Expr(ast.Call(function, args, [])) | ast.Raise(ast.Call(function, args, [])):
                name, values = ast.unparse(function), [it.value for it in args if isinstance(it, ast.Constant)]
            case _:
                raise _refusal()
        is_sleep = name == "time.sleep" and len(values) == 1 and re.fullmatch(r"[\d.]{1,9}", repr(values[0]))
        is_known = is_sleep or name == "print" or name in _EXITS
        if not is_known or len(values) < len(args) or name.rpartition(".")[0] not in imported:
            raise _refusal()
        calls.append((name, list(values)))
    return calls


def perl(call: ProgramCall) -> int:
    """The Kubernetes documentation's first Job computes pi."""
    if not (found := _PI.fullmatch(" ".join(call.args))) or not 1 < (digits := int(found[1])) <= MOST_DIGITS:
        raise _refusal()
    unit = 10 ** (digits + 9)
    pi = str((4 * (4 * _arctan_of_inverse(5, unit) - _arctan_of_inverse(239, unit)) + 5 * 10**9) // 10**10)
    call.out(f"{pi[0]}.{pi[1:]}\n")
    call.pause(digits * digits // 1000, "the digits")
    return 0


def _arctan_of_inverse(number: int, unit: int) -> int:
    total, power, divisor = 0, unit // number, 1
    while power:
        total += power // divisor * (1 if divisor % 4 == 1 else -1)
        power, divisor = power // (number * number), divisor + 2
    return total


def _refusal() -> ProgramError:
    return ProgramError("running this program is not simulated here", NOT_RUN)
