"""`vi`, `vim` and `nano` open the page's editor."""

import posixpath
import re

from playground.host.program import ProgramError
from playground.host.stops import format_size
from playground.programs.jobs import Editor, Keys
from playground.programs.terminal.context import TerminalCall

KEYS: dict[str, Keys] = {"vi": "vim", "vim": "vim", "nano": "nano"}
_PLACES = {"vim": re.compile(r"\+(\d*|\$|/.+)"), "nano": re.compile(r"\+(\d+(?:,\d+)?|)")}


def edit(call: TerminalCall) -> int:
    keys, names, start_at = KEYS[call.name], [], ""
    for arg in call.args:
        if place := _PLACES[keys].fullmatch(arg):
            start_at = place[1] or "$"
        elif arg.startswith(("-", "+")):
            raise ProgramError(f"the option '{arg}' is not simulated here")
        else:
            names.append(arg)
    if len(names) != 1 or not names[0]:
        raise ProgramError(f"name one file, as in: {call.name} pod.yaml")
    path, files = names[0], call.files
    if not files.is_dir(posixpath.dirname(files.absolute(path))):
        raise ProgramError(f"{posixpath.dirname(path)}: No such file or directory")
    try:
        content = files.read(path) if files.exists(path) else b""
        text = content.decode()
    except OSError as error:
        raise ProgramError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ProgramError(f"{path}: editing a file that is not UTF-8 text is not simulated here") from None
    if len(content) > (limit := call.host.limits.input_bytes):
        raise ProgramError(f"{path}: larger than the editor's limit of {format_size(limit)}")
    call.take_terminal("an editor")
    call.context.job = Editor(path, text, keys, id=call.context.command_id, start_at=start_at)
    return 0
