"""Finds what a program's name and arguments stand for."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from playground.host.permissions import allows
from playground.host.processes.compiler import SHELLS
from playground.host.processes.process_host import ProcessHost
from playground.host.processes.state import StartError


class Script(NamedTuple):
    text: str | None
    """None for a shell that reads its input."""
    options: Sequence[str] = ()
    arguments: Sequence[str] = ()
    interpreter: str = "sh"
    """Empty for a command that no shell runs."""
    name: str = "sh"
    is_file: bool = False


class NoInterpreter(StartError):
    """A script's first line names a program that is not there, or it has no such line."""


def without_wrappers(host: ProcessHost, argv: Sequence[str]) -> Sequence[str]:
    """The command that `nohup` and its like would run."""
    while len(argv) > 1 and host.find_program(argv[0]) in ("nohup", "setsid", "busybox", "env", "nice"):
        if re.match(r"-|\w+=", argv[1]):
            break
        argv = argv[1:]
    return argv


def script_for(
    host: ProcessHost, argv: Sequence[str], cwd: str, search_path: str, *, from_shell: bool = False
) -> Script | None:
    """The script that a shell or a script's file stands for; None for any other program. Raises `StartError`."""
    name = host.find_program(argv[0])
    if name in SHELLS:
        return _shell_script(host, argv, cwd)
    if name:
        return None
    path = _executable(host, argv[0], cwd, search_path)
    first_line = (host.read(posixpath.join(cwd, path)) or b"").partition(b"\n")[0].decode(errors="replace")
    if not first_line.startswith("#!"):
        if not from_shell:
            raise NoInterpreter(f"exec {path}: exec format error")
        first_line = "#!/bin/sh"
    # A carriage return is part of the name, which is why a script saved on Windows is "not found".
    words = list(without_wrappers(host, re.findall(r"[^ \t]+", first_line[2:]) or [""]))
    if not (interpreter := host.find_program(words[0])):
        raise NoInterpreter(f"exec {path}: no such file or directory")
    if interpreter not in SHELLS:
        return Script(shlex.join([interpreter, *words[1:], path, *argv[1:]]), interpreter="")
    return _shell_script(host, [*words, path, *argv[1:]], cwd)


def _executable(host: ProcessHost, word: str, cwd: str, search_path: str) -> str:
    if "/" not in word:
        for path in (posixpath.join(folder, word) for folder in search_path.split(":") if folder):
            if host.read(path) is not None and (entry := host.entry(host.real_path(path))) and entry.mode & 0o111:
                return path
        raise StartError(f'exec: "{word}": executable file not found in $PATH')
    try:
        entry = host.entry(host.real_path(posixpath.join(cwd, word), host.user))
    except OSError as error:
        raise StartError(f'exec: "{word}": stat {word}: {str(error.strerror).lower()}') from None
    if not entry:
        raise StartError(f'exec: "{word}": stat {word}: no such file or directory')
    if entry.file_type != "file" or not allows(entry, host.user, "x"):
        raise StartError(f'exec: "{word}": permission denied')
    return word


def _shell_script(host: ProcessHost, argv: Sequence[str], cwd: str) -> Script:
    (shell, *words), letters, options = argv, "", []
    interpreter = "bash" if posixpath.basename(shell) == "bash" else "sh"
    dialect = interpreter if interpreter == "bash" else "ash" if host.dialect == "busybox" else "dash"

    def failing(status: int, **messages: str) -> Script:
        return Script(f"echo {shlex.quote(f'{shell}: {messages[dialect]}')} >&2; exit {status}", name=shell)

    while words and re.fullmatch(r"-[-\w]*", words[0]):
        word = words.pop(0)
        letters += "" if word.startswith("--") else word[1:]
        if word.endswith("o") and words and words.pop(0) == "pipefail":
            options.append("-o pipefail")
    options += [f"-{letter}" for letter in "eux" if letter in letters]
    if "c" in letters and not words:
        needs = "-c requires an argument"
        return failing(2, ash=needs, dash=f"0: {needs}", bash="-c: option requires an argument")
    if "c" in letters:
        return Script(words[0], options, words[2:], interpreter, words[1] if words[1:] else shell)
    if not words or "s" in letters:
        return Script(None, options, words, interpreter, shell)
    path, why = posixpath.join(cwd, words[0]), "No such file or directory"
    if (content := host.read(path)) is not None:
        if (entry := host.entry(host.real_path(path))) and allows(entry, host.user, "r"):
            return Script(content.decode(errors="replace"), options, words[1:], interpreter, words[0], is_file=True)
        why = "Permission denied"
    return failing(
        2 if dialect != "bash" else 127 if content is None else 126,
        ash=f"can't open '{words[0]}': {why}",
        dash=f"0: cannot open {words[0]}: {why.removesuffix(' or directory')}",
        bash=f"{words[0]}: {why}",
    )
