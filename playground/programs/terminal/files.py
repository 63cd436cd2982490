"""`download`, and a `mktemp` that follows the seed."""

import posixpath
import re
import string

from playground.host.call import ProgramError, ShellCall
from playground.programs.options import parse_options


def download(call: ShellCall) -> int:
    if not call.args:
        raise ProgramError("name a file, as in: download pod.yaml")
    for path in call.args:
        try:
            call.files.read(path)
        except OSError as error:
            raise ProgramError(f"{path}: {error.strerror}") from None
        call.emit("download", call.files.absolute(path))
    return 0


def mktemp(call: ShellCall) -> int:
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
