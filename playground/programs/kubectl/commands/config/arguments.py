"""What the subcommands of `config` share."""

import base64

from playground.programs.kubectl import dispatch
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError, file_error
from playground.programs.kubectl.help import help_text


def print_help(call: KubectlCall) -> None:
    call.out(help_text(dispatch.find(call.path.split()[1:])))


def expect_args(call: KubectlCall, *counts: int) -> list[str]:
    if len(call.args) not in counts:
        print_help(call)
        raise KubectlError(f"Unexpected args: [{' '.join(call.args)}]")
    return call.args


def embedded(call: KubectlCall, path: str) -> str:
    """A file's content, as a `...-data` field holds it."""
    try:
        return base64.b64encode(call.context.files.read(path)).decode()
    except OSError as error:
        raise file_error("open", path, error) from None
