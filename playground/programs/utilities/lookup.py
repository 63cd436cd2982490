"""`which`, `type`, `command -v` and `hash`. bashkit's own miss our programs, and find those that only say no."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from playground.host.bash.shell_state import aliases_from, functions_from
from playground.host.call import ProgramCall, not_found
from playground.host.file_system import BUILT_IN_PATHS
from playground.host.processes.call import TaskCall

_KEYWORDS = {
    "!", "[[", "]]", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if", "in",
    "select", "then", "time", "until", "while", "{", "}",
}  # fmt: skip
_ALSO_FILES = {"[", "echo", "false", "kill", "printf", "pwd", "test", "true"}
_BUILTINS = {
    ".", ":", "alias", "bg", "bind", "break", "builtin", "caller", "cd", "command", "compgen", "complete", "compopt",
    "continue", "declare", "dirs", "disown", "enable", "eval", "exec", "exit", "export", "fc", "fg", "getopts", "hash",
    "help", "history", "jobs", "let", "local", "logout", "mapfile", "popd", "pushd", "read", "readarray", "readonly",
    "return", "set", "shift", "shopt", "source", "suspend", "times", "trap", "type", "typeset", "ulimit", "umask",
    "unalias", "unset", "wait",
}  # fmt: skip
_OPENING = re.compile(r"if _open .*; then\n +(.*);\n +else\n +\\false;\n +fi")
"""What `mending` has put around a command with redirections."""
_SYSTEM_FOLDERS = ("/usr/local/bin", "/usr/bin", "/bin")


def which(call: ProgramCall) -> int:
    names = [arg for arg in call.args if not arg.startswith("-")]
    found = [list(_paths(call, name))[: None if "-a" in call.args else 1] for name in names]
    call.out("".join(f"{path}\n" for paths in found for path in paths))
    return int(not (found and all(found)))


def look_up(call: ProgramCall) -> int:
    """It is given the shell's functions and aliases, and then the command as it was typed."""
    functions, aliases, command, *args = call.args
    letters = "".join(arg for arg in args if arg.startswith("-"))
    names, missing = [arg for arg in args if not arg.startswith("-")], 0
    is_posix = isinstance(call, TaskCall) and call.speaker.dialect != "bash"
    for name in names:
        meanings = list(_meanings(call, name, functions_from(functions), aliases_from(aliases)))
        meanings = [it for it in meanings if it[0] == "file" or "P" not in letters][: None if "a" in letters else 1]
        missing += not meanings
        if not meanings and is_posix and "v" not in letters:
            call.out(f"{name}: not found\n")
        elif not meanings and not set(letters) & set("vtpP"):
            call.err(f"bash: {command}: {name}: not found\n")
        for kind, short, long in meanings if command != "hash" else ():
            if "t" in letters or "v" in letters:
                call.out(f"{kind if 't' in letters else short}\n")
            elif "p" not in letters.lower():
                call.out(f"{name} is {long}\n")
            elif kind == "file":
                call.out(f"{short}\n")
    return (127 if is_posix else 1) * (bool(missing) and (command != "command" or missing == len(names)))


def _meanings(
    call: ProgramCall, name: str, functions: dict[str, str], aliases: dict[str, str]
) -> Iterator[tuple[str, str, str]]:
    """For each: its kind, and what `command -v` and `type` say."""
    if name in aliases:
        value = shlex.quote(f" {aliases[name]}").replace(" ", "", 1)
        yield "alias", f"alias {name}={value}", f"aliased to `{aliases[name]}'"
    if name in _KEYWORDS:
        yield "keyword", name, "a shell keyword"
    if name in _BUILTINS or name in _ALSO_FILES:
        yield "builtin", name, "a shell builtin"
    elif name in functions:
        yield "function", name, "a function\n" + _OPENING.sub(r"\1", functions[name]).rstrip("\n")
    for path in _paths(call, name):
        yield "file", path, path


def _paths(call: ProgramCall, name: str) -> Iterator[str]:
    program = call.host.programs.get(name)
    is_installed = (
        not (program.is_absent or program.run is not_found) if program else f"/usr/bin/{name}" in BUILT_IN_PATHS
    )
    if isinstance(call, TaskCall) and name in call.host.installed:
        yield f"{'/bin' if call.host.dialect == 'busybox' else '/usr/bin'}/{name}"
        return
    is_installed &= name not in _BUILTINS and not name.startswith("_") and not isinstance(call, TaskCall)
    folders = [""] if "/" in name else call.env.get("PATH", ":".join(_SYSTEM_FOLDERS)).split(":")
    for path in (posixpath.join(folder, name) for folder in folders):
        if is_installed and posixpath.dirname(path) in _SYSTEM_FOLDERS[1:]:
            if program or call.files.exists(path):
                yield path
        elif path not in BUILT_IN_PATHS and _is_executable(call, path):
            yield path


def _is_executable(call: ProgramCall, path: str) -> bool:
    files = call.files
    return files.may(path, "x") and not files.is_dir(path)
