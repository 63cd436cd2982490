"""The commands that `host.bash.mending` puts into a script. Nobody types them."""

import posixpath
import random
import re
import shlex

from playground.host.bash import mending
from playground.host.bash.stack import on_own_stack
from playground.host.call import ProgramCall
from playground.host.permissions import Access
from playground.machinery.clock import SECOND_MS
from playground.programs.network import dev_tcp
from playground.programs.utilities.built_in import run_built_in
from playground.programs.utilities.find_owners import find
from playground.programs.utilities.reading import refusal

RANDOM_BYTES = 16_384
_ACCESSES: dict[str, Access] = {"-r": "r", "-w": "w", "-x": "x"}
_SHELLS = re.compile(r"(/usr)?(/bin/)?(ba)?sh")
_FIRST_LINE = re.compile(r"#! ?(?:/usr)?/bin/(?:env +)?((?:ba)?sh)( -\w+)?\n|(?!#!)")


def now(call: ProgramCall) -> int:
    call.out(f"{call.now_ms if call.args == ['ms'] else call.now_ms // SECOND_MS}\n")
    return 0


def timed(call: ProgramCall) -> int:
    """The end of `time`, which is given the start and the command's status."""
    minutes, rest_ms = divmod(call.now_ms - int(call.args[0]), 60 * SECOND_MS)
    call.err(f"\nreal\t{minutes}m{rest_ms / SECOND_MS:.3f}s\nuser\t0m0.000s\nsys\t0m0.000s\n")
    return int(call.args[1])


def xargs_failed(call: ProgramCall) -> int:
    """bashkit's `xargs` ends with the status of its command."""
    status = int(call.args[0])
    return {126: 126, 127: 127, 255: 124}.get(status, 123)


def random_bytes(call: ProgramCall, count: int = RANDOM_BYTES) -> bytes:
    return random.Random(call.roll()).randbytes(count)


def print_random(call: ProgramCall) -> int:
    call.out_bytes(random_bytes(call))
    return 0


def open_files(call: ProgramCall) -> int:
    """Before a command with redirections: `check` or `open`, then pairs of an operator and a path."""
    only_checks, files = call.args[0] == "check", call.files
    for operator, path in zip(call.args[1::2], call.args[2::2], strict=False):
        is_port = path.startswith(dev_tcp.PREFIX)
        if (files.absolute(path).startswith("/dev/") and not is_port) or operator not in (">", ">>", "<"):
            continue
        try:
            if is_port:
                dev_tcp.dial(call, path)
            elif not (
                only_checks and operator == ">" and files.may(path if files.exists(path) else _folder(path), "w")
            ):
                files.open(path, operator)
        except OSError as error:
            message, status = call.redirection_failure(operator, error)
            call.err(message)
            return status
    return 0


def _folder(path: str) -> str:
    return posixpath.dirname(path) or "."


def may(call: ProgramCall) -> int:
    """`test` with `-r`, `-w` or `-x`, and perhaps a `!` before it."""
    *negation, operator, path = call.args
    return int(call.files.may(path, _ACCESSES[operator]) == bool(negation))


def checked(call: ProgramCall) -> int:
    """Runs one of bashkit's programs, if its user may read the files that it is given."""
    call.name, *call.args = call.args
    return refusal(call) or (find(call) if call.name == "find" else run_built_in(call, [call.name, *call.args]))


def mend(call: ProgramCall) -> int:
    call.out(_mended(" ".join(call.args)))
    return 0


def launch(call: ProgramCall) -> int:
    """Prints the command that it is given, with the script that this would run mended."""
    call.out(shlex.join(_mended_words(call, call.args)))
    return 0


def shell_command(call: ProgramCall, words: list[str]) -> tuple[list[str], str, list[str]] | None:
    """For a command that runs a script in a new shell: that shell with its options, the text, and `$0` onwards."""
    if not _SHELLS.fullmatch(words[0]):
        script = _script(call, words[0]) if "/" in words[0] else None
        found = _FIRST_LINE.match(script) if script else None
        if not (script and found and call.files.may(words[0], "x")):
            return None
        return [found[1] or "bash", *(found[2] or "").split()], script, words
    at = 1
    while at < len(words) and words[at].startswith(("-", "+")):
        at += 2 if re.fullmatch(r"[-+]\w*[oO]", words[at]) else 1
    options, operands = words[1:at], words[at:]
    is_inline = [option for option in options if re.fullmatch(r"-\w*c\w*", option)]
    options = [it.replace("c", "") if it in is_inline else it for it in options if it not in ("-c", "--")]
    script = None if not operands else operands[0] if is_inline else _script(call, operands[0])
    return None if script is None else ([words[0], *options], script, operands[bool(is_inline) :])


def _mended_words(call: ProgramCall, words: list[str]) -> list[str]:
    if words[0] in ("source", "."):
        script = _script(call, words[1]) if words[1:] else None
        if script is None or (text := _mended(script)) == script:
            return words
        # Only bashkit's own `source` quickly bounds a script that reads itself.
        if re.search(rf"(?m)(?:^|[;&|]) *(?:\.|source) +{re.escape(words[1])}(?!\S)", script):
            return words
        # Unlike `eval`, `source` can take arguments and `return`.
        if len(words) == 2 and not re.search(r"\breturn\b", script):
            return ["eval", text]
        return ["eval", f"source <(printf %s {shlex.quote(text)}) {shlex.join(words[2:])}"]
    if not (found := shell_command(call, words)):
        return words
    shell, script, arguments = found
    if (text := _mended(script)) == script:
        return words
    return [*shell, "-c", mending.starting_seconds(script, call.now_ms) + text, *arguments]


def _mended(script: str) -> str:
    """bashkit's parser cannot be entered from one of its own calls."""
    return on_own_stack(lambda: mending.mended(script))


def _script(call: ProgramCall, path: str) -> str | None:
    content = call.files.content_of(path)
    return None if content is None else content.decode(errors="replace")
