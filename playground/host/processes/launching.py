"""Finds what a program's name and arguments stand for."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from playground.cluster.node.images.catalogue import TOOLS
from playground.cluster.node.runtime import image_programs as programs
from playground.cluster.node.runtime.container import Box, StartError
from playground.host.processes.compiler import SHELLS
from playground.host.processes.workbench import BUILT_IN_PROGRAMS
from playground.programs.container_table import COMMANDS

_PROGRAM_FOLDER = re.compile(r"|(/usr(/local)?)?/s?bin")


class Script(NamedTuple):
    text: str | None
    """None for a shell that reads its input."""
    options: Sequence[str] = ()
    arguments: Sequence[str] = ()


def script_for(box: Box, argv: Sequence[str], cwd: str) -> Script | None:
    """The script that a shell or a script's file stands for; None for any other program. Raises `StartError`."""
    name = program_name(box, argv[0])
    if name in SHELLS:
        return _shell_script(box, argv[1:], cwd)
    if name:
        return None
    entry = box.files().get(posixpath.normpath(posixpath.join(cwd, argv[0])))
    if "/" not in argv[0]:
        raise StartError(f'exec: "{argv[0]}": executable file not found in $PATH')
    if not entry:
        raise StartError(f'exec: "{argv[0]}": stat {argv[0]}: no such file or directory')
    if entry[0] != "file" or not entry[1] & 0o111:
        raise StartError(f'exec: "{argv[0]}": permission denied')
    return _shell_script(box, argv, cwd)


def program_name(box: Box, word: str) -> str | None:
    """The name under which the container has this program."""
    folder, name = posixpath.split(word)
    if name in programs.names_in(box.image):
        return name
    tools = box.image["tools"]
    if name in TOOLS or name in SHELLS:
        found = name in tools or (name in ("ash", "dash") and "sh" in tools)
    else:
        found = "sh" in tools and (name in BUILT_IN_PROGRAMS or name in COMMANDS)
    return name if found and _PROGRAM_FOLDER.fullmatch(folder) else None


def is_common_program(word: str) -> bool:
    """Whether an image that the catalogue does not know has this program."""
    name = posixpath.basename(word)
    return any(name in names for names in (TOOLS, SHELLS, BUILT_IN_PROGRAMS, COMMANDS))


def _shell_script(box: Box, args: Sequence[str], cwd: str) -> Script:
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
    content = box.read(posixpath.join(cwd, words[0]))
    if content is None:
        message = f"sh: can't open '{words[0]}': No such file or directory"
        return Script(f"echo {shlex.quote(message)} >&2; exit 2")
    return Script(content.decode(errors="replace"), options, words[1:])
