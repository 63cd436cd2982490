"""`touch`, `mkdir`, `ln`, `tee`, `rm` and `rmdir`, which keep to owners and modes."""

import errno
import posixpath
from contextlib import suppress

from playground.host.call import ProgramCall
from playground.host.permissions import controls, failure
from playground.host.program import ProgramError
from playground.host.stops import LimitReached
from playground.host.tree import MAX_FILES
from playground.programs.options import parse_options
from playground.programs.utilities.failures import complain, is_busybox, missing_operand
from playground.programs.utilities.ownership import changed_mode


def touch(call: ProgramCall) -> int:
    """Files keep only the order of their ages, so a time that is given has no effect."""
    options, paths = parse_options(call, "acmhd:t:r:", {"no-create": "c", "date=": "d", "reference=": "r"})
    if not paths:
        raise missing_operand(call, "[-c] FILE...", "missing file operand")
    _refuse_too_many(paths)
    files, status = call.files, 0
    for path in paths:
        try:
            if not files.exists(path):
                if "c" not in options:
                    files.open(path, ">>")
            elif not files.is_dir(path) and files.may(path, "w"):
                files.append(path, b"")
            elif call.host.is_read_only_at(files.real_path(path)):
                raise failure(errno.EROFS, path)
            elif not (files.may(path, "w") or controls(files.status(path), call.host.user)):
                raise failure(errno.EACCES, path)
        except OSError as error:
            status = complain(call, error, "cannot touch '{}'")
    return status


def _refuse_too_many(paths: list[str]) -> None:
    """The quota would refuse them too, but only after seconds spent making them."""
    if len(set(paths)) > MAX_FILES:
        raise LimitReached(f"{MAX_FILES} files")


def mkdir(call: ProgramCall) -> int:
    options, paths = parse_options(call, "pvm:", {"parents": "p", "verbose": "v", "mode=": "m"})
    if not paths:
        raise missing_operand(call, "[-m MODE] [-p] DIRECTORY...")
    _refuse_too_many(paths)
    status = 0
    for path in paths:
        is_new = not call.files.exists(path)
        try:
            call.files.make_dir(path, parents="p" in options)
            if is_new and "m" in options:
                call.files.chmod(path, changed_mode(call, options["m"], call.files.status(path)._replace(mode=0o777)))
        except OSError as error:
            if is_busybox(call) and not path.rstrip("/").endswith(error.filename.rstrip("/")):
                error.filename += "/"
            quoted = "‘{}’" if "UTF-8" in call.env.get("LANG", "") else "'{}'"
            status = complain(call, error, f"cannot create directory {quoted}", "can't create directory '{}'")
        else:
            if is_new and "v" in options:
                call.out(
                    f"created directory: '{path}'\n" if is_busybox(call) else f"mkdir: created directory '{path}'\n"
                )
    return status


def ln(call: ProgramCall) -> int:
    options, operands = parse_options(call, "sfnvT", {"symbolic": "s", "force": "f", "no-dereference": "n"})
    if not operands:
        raise missing_operand(call, "[-sfn] TARGET... LINK|DIR", "missing file operand")
    if "s" not in options:
        raise ProgramError("a hard link is not simulated here; use -s")
    files, status = call.files, 0
    *targets, last = operands if len(operands) > 1 else [*operands, "."]
    is_folder = files.is_dir(last) and "T" not in options
    if is_folder and "n" in options:
        is_folder = files.status(last, follow=False).file_type == "directory"
    for target in targets:
        path = posixpath.join(last, posixpath.basename(target.rstrip("/"))) if is_folder else last
        try:
            if "f" in options:
                with suppress(FileNotFoundError):
                    files.remove(path)
            files.link(target, path)
        except OSError as error:
            status = complain(call, error, "failed to create symbolic link '{}'")
        else:
            call.out(f"'{path}' -> '{target}'\n" if "v" in options else "")
    return status


def tee(call: ProgramCall) -> int:
    options, paths = parse_options(call, "aip", {"append": "a", "ignore-interrupts": "i"})
    status = 0
    for path in paths:
        try:
            if path in ("/dev/stdout", "/dev/stderr"):
                (call.out if path == "/dev/stdout" else call.err)(call.stdin)
            elif "a" in options:
                call.files.append(path, call.stdin_bytes)
            else:
                call.files.write(path, call.stdin_bytes, makes_folders=False)
        except OSError as error:
            status = complain(call, error, "{}")
    call.out(call.stdin)
    return status


def rm(call: ProgramCall) -> int:
    long = {"force": "f", "recursive": "r", "verbose": "v", "dir": "d", "no-preserve-root": "no-preserve-root"}
    options, paths = parse_options(call, "frRvd", long)
    if not paths and "f" not in options:
        raise missing_operand(call, "[-rf] FILE...")
    is_recursive, status = bool({"r", "R"} & options.keys()), 0
    for path in paths:
        if is_recursive and posixpath.basename(path.rstrip("/")) in (".", ".."):
            gnu = f"refusing to remove '.' or '..' directory: skipping '{path}'"
            call.err("rm: can't remove '.' or '..'\n" if is_busybox(call) else f"rm: {gnu}\n")
            status = 1
        elif is_recursive and path.strip("/") == "" != path and not (is_busybox(call) or "no-preserve-root" in options):
            call.err("rm: it is dangerous to operate recursively on '/'\n")
            call.err("rm: use --no-preserve-root to override this failsafe\n")
            status = 1
        else:
            status |= _remove(call, path, options, is_recursive)
    return status


def _remove(call: ProgramCall, path: str, options: dict[str, str], is_recursive: bool) -> int:
    try:
        is_folder = call.files.status(path, follow=False).file_type == "directory"
        if is_folder and is_recursive:
            inside = [posixpath.join(path, name) for name in call.files.list_dir(path)]
            if sum(_remove(call, each, options, True) for each in inside):
                return 1
        elif is_folder and is_busybox(call):
            call.err(f"rm: '{path}' is a directory\n")
            return 1
        elif is_folder and "d" not in options:
            raise failure(errno.EISDIR, path)
        call.files.remove(path)
    except OSError as error:
        if "f" in options and error.errno in (errno.ENOENT, errno.ENOTDIR):
            return 0
        return complain(call, error, "cannot remove '{}'", "can't remove '{}'")
    if "v" in options:
        call.out(f"removed {'directory' + ':' * is_busybox(call) + ' ' if is_folder else ''}'{path}'\n")
    return 0


def rmdir(call: ProgramCall) -> int:
    options, paths = parse_options(call, "p", {"parents": "p", "ignore-fail-on-non-empty": "i"})
    if not paths:
        raise missing_operand(call, "[-p] DIRECTORY...")
    status = 0
    for path in paths:
        try:
            while path.strip("/"):
                if call.files.status(path, follow=False).file_type != "directory":
                    raise failure(errno.ENOTDIR, path)
                call.files.remove(path)
                path = posixpath.dirname(path.rstrip("/")) if "p" in options else ""
        except OSError as error:
            if not ("i" in options and error.errno == errno.ENOTEMPTY):
                status = complain(call, error, "failed to remove '{}'", "'{}'")
    return status
