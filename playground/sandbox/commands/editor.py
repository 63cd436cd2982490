"""`vi`, `vim` and `nano` open the page's editor."""

import posixpath

from playground.sandbox.call import Call, CommandError
from playground.sandbox.jobs import Editor, Keys
from playground.sandbox.stops import format_size

KEYS: dict[str, Keys] = {"vi": "vim", "vim": "vim", "nano": "nano"}


def edit(call: Call) -> int:
    if option := next((arg for arg in call.args if arg.startswith(("-", "+"))), None):
        raise CommandError(f"the option '{option}' is not simulated here")
    if len(call.args) != 1 or not call.args[0]:
        raise CommandError(f"name one file, as in: {call.name} pod.yaml")
    path, files = call.args[0], call.files
    if not files.is_dir(posixpath.dirname(files.absolute(path))):
        raise CommandError(f"{posixpath.dirname(path)}: No such file or directory")
    try:
        content = files.read(path) if files.exists(path) else b""
        text = content.decode()
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise CommandError(f"{path}: editing a file that is not UTF-8 text is not simulated here") from None
    if len(content) > (limit := call.run.cluster.api.limits.input_bytes):
        raise CommandError(f"{path}: larger than the editor's limit of {format_size(limit)}")
    call.take_terminal("an editor")
    call.run.job = Editor(path, text, KEYS[call.name])
    return 0
