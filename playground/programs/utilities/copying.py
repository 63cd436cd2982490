"""`cp` and `mv`."""

import posixpath
from collections.abc import Iterator

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.programs.options import parse_options

_LONG = {"force": "f", "no-clobber": "n", "verbose": "v", "interactive": "i", "target-directory=": "t"}
_LONG |= {"no-target-directory": "T", "recursive": "r", "archive": "a", "preserve": "p", "dereference": "L"}


def mv(call: ProgramCall) -> int:
    options, operands = parse_options(call, "fnviuTt:", _LONG)
    files, problems = call.files, list[str]()
    for source, target in _pairs(call, options, operands, problems):
        is_folder = files.status(source, follow=False).file_type == "directory"
        if is_folder and f"{files.absolute(target)}/".startswith(f"{files.absolute(source)}/"):
            problems.append(f"cannot move '{source}' to a subdirectory of itself, '{target}'")
        elif target.endswith("/") and not is_folder:
            problems.append(f"cannot move '{source}' to '{target}': Not a directory")
        else:
            try:
                files.rename(source, target)
            except OSError as error:
                problems.append(f"cannot move '{source}' to '{target}': {error.strerror}")
            else:
                call.out(f"renamed '{source}' -> '{target}'\n" * ("v" in options))
    return _report(call, problems)


def cp(call: ProgramCall) -> int:
    options, operands = parse_options(call, "fnviuTt:rRapLPd", _LONG)
    files, problems = call.files, list[str]()
    for source, target in _pairs(call, options, operands, problems):
        if not files.is_dir(source):
            problems += _copy(call, options, source, target)
        elif not set(options) & set("rRa"):
            problems.append(f"-r not specified; omitting directory '{source}'")
        elif f"{files.absolute(target)}/".startswith(f"{files.absolute(source)}/"):
            problems.append(f"cannot copy a directory, '{source}', into itself, '{target}'")
        else:
            problems += _copy(call, options, source, target)
    return _report(call, problems)


def _pairs(
    call: ProgramCall, options: dict[str, str], operands: list[str], problems: list[str]
) -> Iterator[tuple[str, str]]:
    """Each source that can be taken, and where it goes."""
    files, advice = call.files, f"\nTry '{call.name} --help' for more information."
    *sources, last = [*operands, options["t"]] if "t" in options else operands or [""]
    if not sources:
        missing = f"destination file operand after '{last}'" if operands else "file operand"
        raise ProgramError(f"missing {missing}{advice}")
    is_into = files.is_dir(last) and "T" not in options
    if not is_into and (len(sources) > 1 or "t" in options):
        reason = "Not a directory" if files.exists(last) else "No such file or directory"
        raise ProgramError(f"target {'directory ' * ('t' in options)}'{last}': {reason}")
    for source in sources:
        target = posixpath.join(last, posixpath.basename(source.rstrip("/"))) if is_into else last
        try:
            if source not in ("/dev/null", "/dev/stdin"):
                files.status(source, follow=call.name == "cp")
        except OSError as error:
            problems.append(f"cannot stat '{source}': {error.strerror}")
            continue
        if files.absolute(source) == files.absolute(target):
            problems.append(f"'{source}' and '{target}' are the same file")
        elif files.exists(target) and files.is_dir(source) != files.is_dir(target):
            is_folder = files.is_dir(source)
            ending = (
                f"non-directory '{target}' with directory '{source}'"
                if is_folder
                else f"directory '{target}' with non-directory"
            )
            problems.append(f"cannot overwrite {ending}")
        elif files.is_dir(source) or not files.exists(target) or _may_overwrite(call, options, target):
            yield source, target


def _may_overwrite(call: ProgramCall, options: dict[str, str], target: str) -> bool:
    if "i" in options and "f" not in options:
        call.err(f"{call.name}: overwrite '{target}'? ")
        return call.stdin.lower().startswith("y")
    return "n" not in options


def _copy(call: ProgramCall, options: dict[str, str], source: str, target: str) -> list[str]:
    files, is_new = call.files, not call.files.exists(target)
    problem = f"cannot open '{source}' for reading"
    try:
        if source in ("/dev/null", "/dev/stdin"):
            files.write(target, call.stdin_bytes * (source == "/dev/stdin"), makes_folders=False)
            return []
        entry = files.status(source, follow="L" in options or not set(options) & set("rRaPd"))
        is_folder = entry.file_type == "directory"
        children = files.list_dir(source) if is_folder else []
        content = files.read(source) if entry.file_type == "file" else b""
        problem = f"cannot create {'directory' if is_folder else 'regular file'} '{target}'"
        if entry.file_type == "symlink":
            files.link(files.read_link(source), target)
        elif is_folder and is_new:
            files.make_dir(target)
        elif not is_folder and target.endswith("/"):
            return [f"{problem}: {'Is' if call.host.dialect == 'busybox' else 'Not'} a directory"]
        elif not is_folder and (is_new or "n" not in options):
            files.write(target, content, makes_folders=False)
        preserves = bool(set(options) & set("ap"))
        if entry.file_type != "symlink" and (is_new or preserves):
            files.chmod(target, entry.mode & (0o7777 if preserves else 0o755) | 0o700 * is_folder)
            if preserves and call.host.user.can("CHOWN"):
                files.chown(target, entry.owner, entry.group)
    except OSError as error:
        return [f"{problem}: {error.strerror}"]
    call.out(f"'{source}' -> '{target}'\n" * ("v" in options and (is_new or not is_folder)))
    pairs = ((posixpath.join(source, child), posixpath.join(target, child)) for child in children)
    return [problem for pair in pairs for problem in _copy(call, options, *pair)]


def _report(call: ProgramCall, problems: list[str]) -> int:
    call.err("".join(f"{call.name}: {problem}\n" for problem in problems))
    return int(bool(problems))
