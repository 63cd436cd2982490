"""The commands that `host.bash.mending` puts into a script. Nobody types them."""

import random
import re
import shlex

from playground.host.bash import mending
from playground.host.bash.stack import on_own_stack
from playground.host.call import ProgramCall
from playground.machinery.clock import SECOND_MS

RANDOM_BYTES = 16_384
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


def random_bytes(call: ProgramCall, count: int = RANDOM_BYTES) -> bytes:
    return random.Random(call.roll()).randbytes(count)


def print_random(call: ProgramCall) -> int:
    call.out_bytes(random_bytes(call))
    return 0


def open_files(call: ProgramCall) -> int:
    """Before a command with redirections: `check` or `open`, then pairs of an operator and a path."""
    only_checks, files = call.args[0] == "check", call.files
    for operator, path in zip(call.args[1::2], call.args[2::2], strict=False):
        if files.absolute(path).startswith("/dev/") or operator not in (">", ">>", "<"):
            continue
        try:
            if operator == "<" or not files.is_dir(files.absolute(f"{path}/..")):
                files.read(path)
            elif operator == ">" and not only_checks:
                files.write(path, b"")
        except OSError as error:
            call.err(f"bash: {path}: {error.strerror}\n")
            return 1
    return 0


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
        if not (script and found and call.files.fs.open().stat(call.files.stored_path(words[0]))["mode"] & 0o111):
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
        # Unlike `eval`, a function can take arguments and `return`. But its `declare` would make local variables.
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
