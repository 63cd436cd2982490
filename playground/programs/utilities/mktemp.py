"""`mktemp`, following the seed."""

import posixpath
import re
import string

from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall


def mktemp(call: TerminalCall) -> int:
    long = {"directory": "d", "dry-run": "u", "quiet": "q", "tmpdir=": "p", "suffix=": "suffix"}
    options, operands = parse_options(call, "duqtp:", long)
    template = operands[0] if operands else "tmp.XXXXXXXXXX"
    parts = re.fullmatch(r"(.*[^X]|)(X{3,})([^X/]*)", template)
    if not parts:
        raise ProgramError(f"too few X's in template ‘{template}’")
    folder = options.get("p") or (call.env.get("TMPDIR", "/tmp") if "t" in options or not operands else "")
    letters = "".join(call.context.dice.choice(string.ascii_letters + string.digits) for _ in parts[2][:255])
    path = posixpath.join(folder, parts[1] + letters + parts[3] + options.get("suffix", ""))
    if not call.files.is_dir(posixpath.dirname(path) or "."):
        what, wanted = "directory" if "d" in options else "file", posixpath.join(folder, template)
        raise ProgramError(f"failed to create {what} via template ‘{wanted}’: No such file or directory")
    try:
        if "u" not in options:
            call.files.make_dir(path) if "d" in options else call.files.write(path, b"")
    except OSError as error:
        raise ProgramError(f"{path}: {error.strerror}") from None
    call.out(f"{path}\n")
    return 0


def busybox_mktemp(call: TaskCall) -> int:
    path = f"/tmp/tmp.{call.roll() % 16**6:06x}"
    call.files.make_dir(path) if "-d" in call.args else call.files.write(path, b"")
    call.out(f"{path}\n")
    return 0
