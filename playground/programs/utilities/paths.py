"""`realpath` and `readlink`."""

import posixpath

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.programs.options import parse_options


def resolve(call: ProgramCall) -> int:
    long = {"canonicalize": "f", "no-symlinks": "s", "relative-to=": "relative"}
    options, paths = parse_options(call, "femsnq", long)
    if not paths:
        raise ProgramError(f"missing operand\nTry '{call.name} --help' for more information.")
    files, status = call.files, 0
    for path in paths:
        try:
            if call.name == "readlink" and not set(options) & set("fem"):
                found = files.read_link(path)
            elif "s" in options or ("m" in options and not files.exists(path)):
                found = files.absolute(path)
            else:
                found = files.absolute(files.real_path(path) or "/")
            if "e" in options:
                files.status(path)
            if "relative" in options:
                found = posixpath.relpath(found, files.real_path(options["relative"]) or "/")
            call.out(found + "\n" * ("n" not in options))
        except OSError as error:
            call.err(f"realpath: {path}: {error.strerror}\n" * (call.name == "realpath" and "q" not in options))
            status = 1
    return status
