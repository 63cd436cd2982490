"""Finds what a program's name and arguments stand for."""

import posixpath
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from playground.host.processes.compiler import SHELLS
from playground.host.processes.process_host import ProcessHost
from playground.host.processes.state import StartError


class Script(NamedTuple):
    text: str | None
    """None for a shell that reads its input."""
    options: Sequence[str] = ()
    arguments: Sequence[str] = ()


def script_for(host: ProcessHost, argv: Sequence[str], cwd: str) -> Script | None:
    """The script that a shell or a script's file stands for; None for any other program. Raises `StartError`."""
    name = host.find_program(argv[0])
    if name in SHELLS:
        return _shell_script(host, argv[1:], cwd)
    if name:
        return None
    entry = host.files().get(posixpath.normpath(posixpath.join(cwd, argv[0])))
    if "/" not in argv[0]:
        raise StartError(f'exec: "{argv[0]}": executable file not found in $PATH')
    if not entry:
        raise StartError(f'exec: "{argv[0]}": stat {argv[0]}: no such file or directory')
    if entry.file_type != "file" or not entry.mode & 0o111:
        raise StartError(f'exec: "{argv[0]}": permission denied')
    return _shell_script(host, argv, cwd)


def _shell_script(host: ProcessHost, args: Sequence[str], cwd: str) -> Script:
    words, letters, options = list(args), "", []
    while words and words[0].startswith("-"):
        word = words.pop(0)
        letters += "" if word.startswith("--") else word[1:]
        if word.endswith("o") and words and words.pop(0) == "pipefail":
            options.append("-o pipefail")
    options += [f"-{letter}" for letter in "eux" if letter in letters]
    if not words:
        return Script("echo 'sh: -c requires an argument' >&2; exit 2" if "c" in letters else None, options)
    if "c" in letters:
        return Script(words[0], options, words[2:])
    content = host.read(posixpath.join(cwd, words[0]))
    if content is None:
        message = f"sh: can't open '{words[0]}': No such file or directory"
        return Script(f"echo {shlex.quote(message)} >&2; exit 2")
    return Script(content.decode(errors="replace"), options, words[1:])
