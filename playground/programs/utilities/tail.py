"""`tail -f`, which follows a file in a container."""

import re

from playground.host.filler import has_filler, length_of
from playground.host.processes.call import TaskCall
from playground.host.processes.state import WHOLE_CPU_MILLIS
from playground.host.program import ProgramError
from playground.machinery.clock import SECOND_MS
from playground.programs.utilities import ends

_ALL_MEMORY_BYTES = 2**50


def following_tail(call: TaskCall) -> int:
    """With `-f`, the statement is run again whenever a file has grown, and then gets only what is new."""
    args, count, paths, flags = iter(call.args), "10", [], ""
    for arg in args:
        if found := re.fullmatch(r"-([fFq]*)(?:n(.*)|(\d+)([fF]?))?", arg):
            flags += found[1] + (found[4] or "")
            count = found[3] or (count if found[2] is None else found[2] or next(args, ""))
        elif arg.startswith("-"):
            flags += "f" if arg.startswith("--follow") else "?"
        else:
            paths.append(arg)
    # It keeps a line in memory until that ends, which zeros never do.
    if "/dev/zero" in paths and "?" not in flags:
        call.use(WHOLE_CPU_MILLIS, _ALL_MEMORY_BYTES, None)
        return 0
    if not paths and not flags and has_filler(call.stdin_bytes):
        call.use(WHOLE_CPU_MILLIS, length_of(call.stdin_bytes), SECOND_MS)
        call.out(call.stdin)
        return 0
    if "f" not in flags.lower() or not paths:
        return ends.tail(call)
    if not re.fullmatch(r"\+?[0-9]{1,9}", count):
        raise ProgramError(f"invalid number '{count}'")
    earlier, sizes = call.task.follows, {}
    for path in paths:
        absolute = call.files.absolute(path)
        try:
            content = call.files.read(path)
        except OSError as error:
            if absolute not in earlier:
                call.err(f"tail: can't open '{path}': {error.strerror}\n")
            if "F" in flags:
                sizes[absolute] = 0
            continue
        sizes[absolute] = len(content)
        if absolute in earlier:
            new = content[earlier[absolute] :] if earlier[absolute] <= len(content) else content
        else:
            lines = content.splitlines(keepends=True)
            new = b"".join(lines[max(0, int(count) - 1 if count[0] == "+" else len(lines) - int(count)) :])
        call.out_bytes(new)
    if not sizes:
        raise ProgramError("no files")
    call.task.follows = sizes
    return 0
