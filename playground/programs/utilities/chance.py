"""`shuf` and `uuidgen`, following the seed."""

import random
import re
import uuid
from collections.abc import Sequence

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.host.raw import as_text
from playground.host.stops import LimitReached
from playground.programs.options import parse_options
from playground.programs.utilities.for_the_shell import random_bytes
from playground.programs.utilities.operands import parse_size, read_operand

MAX_LINES = 100_000


def shuf(call: ProgramCall) -> int:
    long = {"head-count=": "n", "input-range=": "i", "echo": "e", "repeat": "r"}
    options, operands = parse_options(call, "n:i:er", long)
    choices: Sequence[int | str] = operands
    if "i" in options:
        if not (bounds := re.fullmatch(r"([0-9]{1,18})-([0-9]{1,18})", options["i"])):
            raise ProgramError(f"invalid input range: ‘{options['i']}’")
        choices = range(int(bounds[1]), int(bounds[2]) + 1)
    elif "e" not in options:
        text = as_text(read_operand(call, (operands or "-")[0]))
        choices = text.removesuffix("\n").split("\n") if text else []
    count = parse_size(options["n"]) if "n" in options else MAX_LINES + 1 if "r" in options else len(choices)
    if count is None:
        raise ProgramError(f"invalid line count: ‘{options['n']}’")
    if (count := count if "r" in options and choices else min(count, len(choices))) > MAX_LINES:
        raise LimitReached(f"{MAX_LINES} lines from shuf")
    dice = random.Random(call.roll())
    chosen = dice.choices(choices, k=count) if "r" in options else dice.sample(choices, count)
    call.out("".join(f"{line}\n" for line in chosen))
    return 0


def uuidgen(call: ProgramCall) -> int:
    parse_options(call, "r", {"random": "r"})
    call.out(f"{uuid.UUID(bytes=random_bytes(call, 16), version=4)}\n")
    return 0
