"""Runs one of bashkit's own programs, on behalf of ours of the same name."""

import posixpath
import re
import shlex
from collections.abc import Callable

from bashkit import BuiltinContext, ExecResult

from playground.host.bash.computing import BACKSTOP_SECONDS, Meter
from playground.host.bash.interpreter import new_interpreter
from playground.host.bash.stack import on_own_stack
from playground.host.bash.wording import in_bash_words
from playground.host.call import ProgramCall
from playground.host.filler import spelled_out
from playground.host.program import ProgramError
from playground.host.raw import as_text

_INPUT, _OUTPUT = "/.input", "/.output"
_DEVICE = re.compile(r"/dev/\w+")
_JQ_STOPPED = "jq: execution timed out\n"


def run_built_in(call: ProgramCall, words: list[str], mend: Callable[[str], str] = str) -> int:
    meter = call.meter
    # jq ignores a cancellation. So it is stopped by the clock, and run again if only a busy server held it up.
    seconds = (
        min(meter.limits.shell_seconds, meter.limits.compute_seconds) * 1.5 if words[0] == "jq" else BACKSTOP_SECONDS
    )
    while (result := _execute(call, words, call.env, meter, seconds)).stderr == _JQ_STOPPED:
        meter.check()
        seconds *= 2
    meter.check()
    call.out(mend(result.stdout))
    call.err(in_bash_words(f"{call.name}: {result.error}\n" if result.error else result.stderr))
    return result.exit_code


def run_on_bytes(call: ProgramCall) -> int:
    """For a program that shows or sums bytes. It gets copies of its files with no stand-ins, and can change none."""
    files, meter = call.files, call.meter
    paths = [arg for arg in call.args if files.exists(arg) and not files.is_dir(arg) and not _DEVICE.fullmatch(arg)]
    if call.name == "xxd" and paths and call.args[-1] != paths[0] and not call.args[-1].startswith("-"):
        raise ProgramError("naming a file to write is not simulated here; use >")
    words = [call.name, *(arg.replace("/dev/fd/", "/.pipes/") for arg in call.args)]
    copies = {files.absolute(path).replace("/dev/fd/", "/.pipes/"): files.read(path) for path in paths}
    copies[_INPUT] = call.stdin_bytes
    copies = {path: spelled_out(content, call.host.limits.file_bytes) for path, content in copies.items()}

    def execute() -> tuple[ExecResult, bytes]:
        bash = new_interpreter(files.cwd, {}, None, BACKSTOP_SECONDS)
        for path, content in copies.items():
            bash.fs().mkdir(posixpath.dirname(path), recursive=True)
            bash.fs().write_file(path, content)
        with meter.watching(bash):
            result = bash.execute_sync(f"{shlex.join(words)} < {_INPUT} > {_OUTPUT}")
        meter.check()
        return result, bash.fs().read_file(_OUTPUT) if bash.fs().exists(_OUTPUT) else b""

    result, output = on_own_stack(execute)
    call.out_bytes(output)
    call.err(in_bash_words(f"{call.name}: {result.error}\n" if result.error else result.stderr))
    return result.exit_code


def _execute(call: ProgramCall, words: list[str], env: dict[str, str], meter: Meter, seconds: float) -> ExecResult:
    """In an interpreter of its own, where no program of ours has taken the name."""

    # A `<(…)` is open only in the interpreter that made it.
    pipes = {word: as_text(call.files.read(word)) for word in words if re.fullmatch(r"/dev/fd/\d\d+", word)}
    line = " ".join(f"<(_input {word})" if word in pipes else shlex.quote(word) for word in words)

    def given(context: BuiltinContext) -> str:
        return pipes[context.argv[0]] if context.argv else call.stdin

    def execute() -> ExecResult:
        bash = new_interpreter(call.files.cwd, env, {"_input": given}, seconds)
        bash.mount("/", call.files.fs.open())
        with meter.watching(bash):
            return bash.execute_sync(f"_input | {line}")

    return on_own_stack(execute)
