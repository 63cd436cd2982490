"""`download` hands a file to the page."""

from playground.host.program import ProgramError
from playground.programs.terminal.context import TerminalCall


def download(call: TerminalCall) -> int:
    if not call.args:
        raise ProgramError("name a file, as in: download pod.yaml")
    for path in call.args:
        try:
            call.files.read(path)
        except OSError as error:
            raise ProgramError(f"{path}: {error.strerror}") from None
        call.emit("download", call.files.absolute(path))
    return 0
